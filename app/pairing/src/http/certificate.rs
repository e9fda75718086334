//! The self-signed TLS certificate. It is persisted, because a phone remembers the one it accepted.

use std::fs;
use std::io;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use picnic_assets::atomic_write::write_private_file;
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair, KeyUsagePurpose};
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::ServerCertVerifier;
use rustls::crypto::ring;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{RootCertStore, ServerConfig};

use crate::Fingerprint;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// Browsers reject certificates with a long validity period; the strictest limit is 398 days.
const LIFETIME_DAYS: u32 = 365;
/// A certificate that expires within this many days is reissued, so that it cannot expire during
/// play.
const RENEWAL_MARGIN_DAYS: u32 = 7;
const MAX_FILE_BYTES: u64 = 1 << 20;

/// The server's TLS configuration, and the certificate fingerprint that clients pin.
type TlsIdentity = (ServerConfig, Fingerprint);

/// Loads or issues the certificate for `address`, in the user's data directory.
pub fn load_tls_identity(address: Ipv4Addr) -> Result<TlsIdentity> {
    let data_directory = dirs::data_local_dir()
        .context("cannot locate the user's data directory for the certificate; set HOME")?;
    let now = Duration::from_secs(UnixTime::now().as_secs());
    load_or_issue(
        &data_directory.join("picnic").join("serve.pem"),
        address,
        now,
    )
}

/// The key and certificate share one file, so they are replaced atomically. `now` is Unix time.
fn load_or_issue(path: &Path, address: Ipv4Addr, now: Duration) -> Result<TlsIdentity> {
    read_private_file(path)
        .and_then(|pem| build_tls_identity(&pem, address, now))
        .or_else(|_| {
            let pem = issue_certificate(address, now)
                .context("cannot issue a self-signed certificate")?;
            save_certificate(path, &pem)
                .with_context(|| format!("cannot save the certificate to {}", path.display()))?;
            build_tls_identity(pem.as_bytes(), address, now)
        })
}

/// Returns an ECDSA P-256 key and certificate as PEM. iOS requires `address` as a subject
/// alternative name, and the serverAuth key usage.
fn issue_certificate(address: Ipv4Addr, now: Duration) -> Result<String> {
    let mut parameters = CertificateParams::new([address.to_string()])?;
    (parameters.distinguished_name).push(DnType::CommonName, format!("Picnic at {address}"));
    parameters.is_ca = IsCa::ExplicitNoCa;
    parameters.key_usages = vec![KeyUsagePurpose::DigitalSignature];
    parameters.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    // Backdated by one day, to tolerate clock skew on the phone.
    parameters.not_before = rcgen::date_time_ymd(1970, 1, 1) + now - DAY;
    parameters.not_after = parameters.not_before + DAY * LIFETIME_DAYS;
    let key = KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
    Ok(key.serialize_pem() + &parameters.self_signed(&key)?.pem())
}

/// Fails unless the certificate verifies for `address` through the renewal margin and matches the
/// key.
fn build_tls_identity(pem: &[u8], address: Ipv4Addr, now: Duration) -> Result<TlsIdentity> {
    let certificate = CertificateDer::from_pem_slice(pem)?;
    #[expect(deprecated, reason = "a public site needs no post-quantum secrecy")]
    let provider = Arc::new(ring::default_provider());
    let mut root_store = RootCertStore::empty();
    root_store.add(certificate.clone())?;
    let verifier =
        WebPkiServerVerifier::builder_with_provider(root_store.into(), provider.clone()).build()?;
    for time in [now, now + DAY * RENEWAL_MARGIN_DAYS].map(UnixTime::since_unix_epoch) {
        verifier.verify_server_cert(&certificate, &[], &ServerName::from(address), &[], time)?;
    }
    let fingerprint = Fingerprint::from_certificate(&certificate);
    let config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(vec![certificate], PrivateKeyDer::from_pem_slice(pem)?)?;
    Ok((config, fingerprint))
}

/// Fails unless `path` is a regular file of bounded size that only its owner can access.
fn read_private_file(path: &Path) -> Result<Vec<u8>> {
    let metadata = path.metadata()?;
    ensure!(
        metadata.is_file() && metadata.len() <= MAX_FILE_BYTES,
        "{} is not a regular file of at most {MAX_FILE_BYTES} bytes",
        path.display()
    );
    #[cfg(unix)]
    {
        let mode = std::os::unix::fs::MetadataExt::mode(&metadata) & 0o777;
        ensure!(
            mode & 0o077 == 0,
            "{} has mode {mode:o}, which exposes the private key; expected 600",
            path.display()
        );
    }
    Ok(fs::read(path)?)
}

fn save_certificate(path: &Path, pem: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    write_private_file(path, pem.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    const LAN_ADDRESS: Ipv4Addr = Ipv4Addr::new(192, 168, 1, 20);

    fn get_test_time(day_index: u32) -> Duration {
        DAY * (20_000 + day_index)
    }

    /// Returns true if a certificate issued for `LAN_ADDRESS` on day 10 is reused for `address` on
    /// `day_index`.
    fn is_reused(address: Ipv4Addr, day_index: u32) -> bool {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("serve.pem");
        load_or_issue(&path, LAN_ADDRESS, get_test_time(10)).unwrap();
        let original_pem = fs::read(&path).unwrap();
        load_or_issue(&path, address, get_test_time(day_index)).unwrap();
        fs::read(&path).unwrap() == original_pem
    }

    #[test]
    fn reuses_certificate_until_renewal_margin() {
        let reuse_results =
            [8, 9, 10, 360, 370, 2000].map(|day_index| is_reused(LAN_ADDRESS, day_index));
        assert_eq!(reuse_results, [false, true, true, true, false, false]);
    }

    #[test]
    fn reissues_certificate_for_new_address() {
        assert!(!is_reused(Ipv4Addr::new(192, 168, 1, 21), 10));
    }

    #[test]
    fn rejects_mismatched_private_key() {
        let [first_pem, second_pem] =
            [(); 2].map(|()| issue_certificate(LAN_ADDRESS, get_test_time(0)).unwrap());
        let certificate_offset = first_pem.find("-----BEGIN CERTIFICATE").unwrap();
        let mismatched_pem = format!("{}{second_pem}", &first_pem[..certificate_offset]);
        assert!(
            build_tls_identity(mismatched_pem.as_bytes(), LAN_ADDRESS, get_test_time(0)).is_err()
        );
    }

    #[test]
    fn includes_server_auth_key_usage() {
        // The identifier 1.3.6.1.5.5.7.3.1. Unlike iOS, rustls accepts a certificate without it.
        let server_auth = [6, 8, 43, 6, 1, 5, 5, 7, 3, 1];
        let pem = issue_certificate(LAN_ADDRESS, get_test_time(0)).unwrap();
        let certificate = CertificateDer::from_pem_slice(pem.as_bytes()).unwrap();
        assert!(certificate.windows(10).any(|bytes| bytes == server_auth));
    }
}
