//! The HTTP server under the pairing server and `picnic serve`: address selection, a self-signed
//! certificate and static files.

mod address;
mod certificate;
mod site;

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddrV4, TcpListener};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use axum::Router;
use axum_server::accept::NoDelayAcceptor;
use axum_server::tls_rustls::{RustlsAcceptor, RustlsConfig};
use rustls::ServerConfig;
pub use site::StaticSite;

use crate::Fingerprint;

/// The network interface that a server listens on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListenScope {
    /// Plain HTTP on 127.0.0.1.
    Loopback,
    /// HTTPS on the given private address or, if it is `None`, on the preferred one.
    Lan(Option<Ipv4Addr>),
}

/// A bound socket with its TLS configuration, not yet accepting connections.
pub struct HttpServer {
    listener: TcpListener,
    address: SocketAddrV4,
    tls: Option<(ServerConfig, Fingerprint)>,
}

impl HttpServer {
    /// Binds `port` in `scope`; port 0 selects a free one. For [`ListenScope::Lan`], also loads or
    /// issues the certificate.
    pub fn bind(scope: ListenScope, port: u16) -> Result<Self> {
        let lan_address = match scope {
            ListenScope::Loopback => None,
            ListenScope::Lan(requested) => Some(address::select_lan_address(requested)?),
        };
        let ip = lan_address.unwrap_or(Ipv4Addr::LOCALHOST);
        let listener = bind_listener(ip, port)?;
        Ok(Self {
            address: SocketAddrV4::new(ip, listener.local_addr()?.port()),
            listener,
            tls: lan_address
                .map(certificate::load_tls_identity)
                .transpose()?,
        })
    }

    /// Returns the bound address and port.
    pub fn address(&self) -> SocketAddrV4 {
        self.address
    }

    /// Returns the certificate's fingerprint, or `None` for plain HTTP.
    pub fn fingerprint(&self) -> Option<&Fingerprint> {
        self.tls.as_ref().map(|(_, fingerprint)| fingerprint)
    }

    /// Serves `router` on the current thread until an I/O error occurs.
    pub fn serve_blocking(self, router: Router) -> io::Result<()> {
        let tls = self.tls.map(|(config, _)| config);
        tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?
            .block_on(serve_connections(self.listener, tls, router))
    }
}

fn bind_listener(address: Ipv4Addr, port: u16) -> Result<TcpListener> {
    TcpListener::bind((address, port)).map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "port {port} is in use by another program; choose another --port, or --port 0 for any free one"
        ),
        ErrorKind::AddrNotAvailable => anyhow!("{address} is not an address of this computer"),
        _ => anyhow!("cannot listen on {address}:{port}: {error}"),
    })
}

async fn serve_connections(
    listener: TcpListener,
    tls: Option<ServerConfig>,
    router: Router,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let server = axum_server::from_tcp(listener)?;
    let service = router.into_make_service();
    match tls {
        Some(tls) => {
            let tls = RustlsAcceptor::new(RustlsConfig::from_config(Arc::new(tls)));
            let acceptor = tls.acceptor(NoDelayAcceptor);
            server.acceptor(acceptor).serve(service).await
        }
        None => server.acceptor(NoDelayAcceptor).serve(service).await,
    }
}
