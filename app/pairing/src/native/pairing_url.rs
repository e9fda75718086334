//! The URL in the studio's QR code: `https://ADDRESS:PORT/#code=TOKEN&key=FINGERPRINT`.
//!
//! Browsers never transmit a URL fragment, so the token appears in no request line or log.

use std::fmt;
use std::net::SocketAddrV4;
use std::str::FromStr;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use ring::digest::{SHA256, digest};
use ring::rand::{SecureRandom, SystemRandom};
use subtle::ConstantTimeEq;

/// The secret bearer token that authenticates a phone.
#[derive(Clone)]
pub struct PairingToken([u8; 16]);

impl PairingToken {
    /// Generates 128 random bits from the operating system.
    pub fn generate() -> Result<Self> {
        let mut bytes = [0; 16];
        (SystemRandom::new().fill(&mut bytes)).map_err(|_| {
            anyhow!("the system random number generator failed to produce a pairing token")
        })?;
        Ok(Self(bytes))
    }

    /// Returns true if the hexadecimal `candidate` equals this token. Compares in constant time.
    pub fn matches(&self, candidate: &str) -> bool {
        from_hex::<16>(candidate).is_some_and(|candidate| candidate.ct_eq(&self.0).into())
    }
}

/// The SHA-256 of a certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    /// Hashes a DER-encoded `certificate`.
    pub fn from_certificate(certificate: &[u8]) -> Self {
        let mut bytes = [0; 32];
        bytes.copy_from_slice(digest(&SHA256, certificate).as_ref());
        Self(bytes)
    }
}

/// A studio's address and credentials. Formats and parses as a URL.
#[derive(Clone)]
pub struct PairingUrl {
    /// A private or loopback address.
    pub address: SocketAddrV4,
    /// The token that the studio generated.
    pub token: PairingToken,
    /// The pinned certificate's fingerprint, or `None` for plain HTTP on loopback.
    pub fingerprint: Option<Fingerprint>,
}

impl PairingUrl {
    /// Returns the site's root URL, with a trailing slash.
    pub fn root_url(&self) -> String {
        let scheme = if self.fingerprint.is_some() {
            "https"
        } else {
            "http"
        };
        format!("{scheme}://{}/", self.address)
    }
}

impl fmt::Display for PairingUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#code={}", self.root_url(), self.token)?;
        (self.fingerprint.iter())
            .try_for_each(|fingerprint| write!(f, "&key={}", to_hex(&fingerprint.0)))
    }
}

impl fmt::Display for PairingToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&to_hex(&self.0))
    }
}

impl FromStr for PairingUrl {
    type Err = Error;

    fn from_str(url: &str) -> Result<Self> {
        const INVALID_URL_MESSAGE: &str =
            "invalid pairing URL; expected the address printed by `picnic studio --pair`";
        let (root, fragment) = url.trim().split_once('#').unwrap_or((url.trim(), ""));
        let (scheme, address) = root.split_once("://").context(INVALID_URL_MESSAGE)?;
        let address = address.trim_end_matches('/').parse::<SocketAddrV4>();
        let address = address.ok().context(INVALID_URL_MESSAGE)?;
        let ip = address.ip();
        // An untrusted QR code must not be able to direct a phone to a public address.
        ensure!(
            ip.is_private() || ip.is_loopback(),
            "{ip} is a public address; expected a private or loopback address"
        );
        let get_parameter = |name| {
            fragment
                .split('&')
                .find_map(|parameter| parameter.strip_prefix(name))
        };
        let token = (get_parameter("code=").and_then(from_hex).map(PairingToken))
            .context("the URL has no 32-digit `code` after `#`; copy the whole URL, in quotes")?;
        let fingerprint = match scheme {
            "https" => Some(
                (get_parameter("key=").and_then(from_hex).map(Fingerprint)).context(
                    "the URL has no 64-digit `key` after `&`; copy the whole URL, in quotes",
                )?,
            ),
            "http" if ip.is_loopback() => None,
            _ => bail!(INVALID_URL_MESSAGE),
        };
        Ok(Self {
            address,
            token,
            fingerprint,
        })
    }
}

fn to_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn from_hex<const N: usize>(text: &str) -> Option<[u8; N]> {
    let (pairs, []) = text.as_bytes().as_chunks() else {
        return None;
    };
    let parse_digit = |character: u8| char::from(character).to_digit(16);
    let parse_byte =
        |&[high, low]: &[u8; 2]| u8::try_from(16 * parse_digit(high)? + parse_digit(low)?).ok();
    let bytes: Option<Vec<_>> = pairs.iter().map(parse_byte).collect();
    bytes?.try_into().ok()
}
