//! Validates the URL in a mat's QR code, and adds the story's name to it.

use std::net::IpAddr;

use anyhow::{Context, Result, ensure};
use http::uri::Authority;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// A longer URL needs a QR code that is too large for the page or too dense for a home printer.
const MAX_URL_BYTES: usize = 200;
/// The characters that are escaped in a query value.
const QUERY_ESCAPES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// An http or https URL, exactly as it was given.
#[derive(Clone, Copy)]
pub struct MatUrl<'a> {
    /// The whole URL.
    pub url: &'a str,
    /// True for HTTPS and loopback hosts, the only origins to which browsers grant camera access.
    pub is_secure_context: bool,
}

impl<'a> MatUrl<'a> {
    /// Parses `url`. Fails if it is too long to scan or a phone's browser would not open it.
    pub fn parse(url: &'a str) -> Result<Self> {
        ensure!(
            url.len() <= MAX_URL_BYTES,
            "--url is too long to scan: {} bytes; expected at most {MAX_URL_BYTES}",
            url.len()
        );
        Self::validate_url(url).with_context(|| format!("--url {url:?} is not a web address"))
    }

    /// Returns the URL with the query parameter `story` set to `story_name`. A URL that already has
    /// that parameter is unchanged.
    pub fn format_with_story(&self, story_name: &str) -> String {
        let (before_fragment, fragment) =
            (self.url).split_at(self.url.find('#').unwrap_or(self.url.len()));
        let is_story = |parameter: &str| parameter.split('=').next() == Some("story");
        let separator = match before_fragment.split_once('?') {
            None => "?",
            Some((_, query)) if query.split('&').any(is_story) => return self.url.to_owned(),
            Some((_, query)) if query.is_empty() || query.ends_with('&') => "",
            Some(_) => "&",
        };
        let value = utf8_percent_encode(story_name, QUERY_ESCAPES);
        format!("{before_fragment}{separator}story={value}{fragment}")
    }

    fn validate_url(url: &'a str) -> Result<Self> {
        let (scheme, after_scheme) = url.split_once("://").unwrap_or_default();
        let is_https = scheme.eq_ignore_ascii_case("https");
        ensure!(
            is_https || scheme.eq_ignore_ascii_case("http"),
            "the URL must begin with https:// or http://"
        );
        ensure!(
            !url.contains(|character: char| character.is_whitespace() || character.is_control()),
            "the URL has a space or a control character; write a space as %20"
        );
        // Browsers treat a backslash as a slash, and convert a non-ASCII host to Punycode.
        let authority = after_scheme
            .split(['/', '\\', '?', '#'])
            .next()
            .unwrap_or_default();
        let authority = authority.replace(|character: char| !character.is_ascii(), "x");
        ensure!(
            !authority.contains('@'),
            "the URL has a user name or password, which anyone could read on the mat"
        );
        let parsed_authority = authority.parse::<Authority>().ok();
        let host = (parsed_authority.as_ref().map(Authority::host))
            .filter(|host| !host.is_empty())
            .context("the URL has no valid host name")?;
        ensure!(
            host == authority
                || parsed_authority
                    .as_ref()
                    .and_then(Authority::port)
                    .is_some(),
            "the port in {authority:?} must be a number up to 65535"
        );
        let is_secure_context = is_https || is_loopback_host(&host.to_lowercase());
        Ok(Self {
            url,
            is_secure_context,
        })
    }
}

fn is_loopback_host(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.rsplit('.').next() == Some("localhost") || address.is_ok_and(|ip| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn story_is_added_to_the_query() {
        for (suffix, story_name, expected_suffix) in [
            ("", "bears", "?story=bears"),
            ("/picnic/?", "stuck-kite", "/picnic/?story=stuck-kite"),
            ("/?seed=1#a?b", "bears", "/?seed=1&story=bears#a?b"),
            ("/#?story=x", "bears", "/?story=bears#?story=x"),
            ("/?history=1&", "bears", "/?history=1&story=bears"),
            ("/?a=1&story=kite", "bears", "/?a=1&story=kite"),
            ("/", "Zoë & me+1", "/?story=Zo%C3%AB%20%26%20me%2B1"),
        ] {
            let url = format!("https://picnic.example{suffix}");
            assert_eq!(
                MatUrl::parse(&url).unwrap().format_with_story(story_name),
                format!("https://picnic.example{expected_suffix}")
            );
        }
    }

    #[test]
    fn http_is_secure_context_only_on_loopback() {
        for (url, is_secure_context) in [
            ("HTTPS://bären.example", true),
            ("http://LocalHost:8642/", true),
            ("http://127.0.0.1?story=bears", true),
            ("http://[::1]:8642", true),
            ("http://192.168.1.20:8642/", false),
            ("http://localhost.example/", false),
            ("http://picnic.example\\.localhost", false),
        ] {
            assert_eq!(
                MatUrl::parse(url).unwrap().is_secure_context,
                is_secure_context,
                "{url}"
            );
        }
    }
}
