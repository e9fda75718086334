//! The HTTP client thread that sends a `PairingClient`'s requests.

use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use ureq::Agent;
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{Connector, TcpConnector};

use super::PairingUrl;
use super::certificate_pinning::{PinnedTlsConnector, is_certificate_error};
use crate::protocol::MAX_MESSAGE_BYTES;
use crate::{PairingClient, PairingRequest};

/// The timeout for each phase of a request, except receiving the response body.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
const RESPONSE_BODY_TIMEOUT: Duration = Duration::from_secs(120);

impl PairingClient {
    /// Spawns a thread that sends requests to `pairing_url` until the client is closed.
    pub fn connect(pairing_url: PairingUrl) -> Result<Self> {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            // Disable proxies and redirects, so that the token is sent only to the studio.
            .proxy(None)
            .max_redirects(0)
            .timeout_connect(Some(REQUEST_TIMEOUT))
            .timeout_send_request(Some(REQUEST_TIMEOUT))
            .timeout_send_body(Some(REQUEST_TIMEOUT))
            .timeout_recv_response(Some(REQUEST_TIMEOUT))
            .timeout_recv_body(Some(RESPONSE_BODY_TIMEOUT))
            .build();
        let connector = ().chain(TcpConnector::default());
        let connector = connector.chain(PinnedTlsConnector::new(pairing_url.fingerprint)?);
        let agent = Agent::with_parts(config, connector, DefaultResolver::default());
        let client = Self::default();
        let thread_client = client.clone();
        (thread::Builder::new().name("pairing".into()))
            .spawn(move || run_request_loop(&thread_client, &agent, &pairing_url))
            .context("failed to spawn the pairing transport thread")?;
        Ok(client)
    }
}

fn run_request_loop(client: &PairingClient, agent: &Agent, pairing_url: &PairingUrl) {
    while let Some(request) = client.next_request() {
        thread::sleep(match send_request(agent, pairing_url, request) {
            Ok((status, body)) => client.handle_response(status, &body),
            Err(error) if is_certificate_error(&error) => return client.close_untrusted(),
            Err(error) => client.handle_failure(error.to_string()),
        });
    }
}

fn send_request(
    agent: &Agent,
    pairing_url: &PairingUrl,
    PairingRequest { path, body }: PairingRequest,
) -> Result<(u16, Vec<u8>), ureq::Error> {
    let url = pairing_url.root_url() + &path;
    let bearer = format!("Bearer {}", pairing_url.token);
    let (mut response, max_body_bytes) = match body {
        Some(body) => {
            let post = agent.post(url).content_type("application/json");
            let post = post.header("Authorization", bearer);
            (post.send(body)?, MAX_MESSAGE_BYTES)
        }
        None => {
            let get = agent.get(url).header("Authorization", bearer);
            (get.call()?, picnic_assets::pack::MAX_BYTES)
        }
    };
    let status = response.status().as_u16();
    let body = response
        .body_mut()
        .with_config()
        .limit(max_body_bytes as u64 + 1);
    Ok((status, body.read_to_vec()?))
}
