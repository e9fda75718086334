//! HTTP routes. The static site is public; packs and the exchange require the bearer token.

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::StatusCode;
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use picnic_assets::AssetSource;
use picnic_story::Save;

use super::{MISSING_SITE_MESSAGE, ServerEvent, ServerState, lock_ignoring_poison};
use crate::http::StaticSite;
use crate::protocol::{
    EXCHANGE_PATH, HELLO_PATH, MAX_MESSAGE_BYTES, PACKS_PATH, Report, STATUS_REPLACED,
    STATUS_UNAUTHORIZED, STATUS_VERSION_MISMATCH, VERSION,
};

/// An HTTP status code and a plain-text body.
type ErrorResponse = (StatusCode, String);

fn build_error_response(status: u16, message: impl ToString) -> ErrorResponse {
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST);
    (status, message.to_string())
}

/// Returns true for the designer's site, which alone has a static file at the hello route.
pub fn supports_pairing(site: &StaticSite) -> bool {
    site.has_file(HELLO_PATH)
}

pub fn build_router<S: AssetSource>(
    state: Arc<ServerState<S>>,
    site: Option<StaticSite>,
) -> Router {
    let pairing_routes = Router::new()
        .route(
            &format!("/{HELLO_PATH}"),
            get(async || StatusCode::NO_CONTENT),
        )
        .route(&format!("/{EXCHANGE_PATH}"), post(handle_exchange))
        .route(&format!("/{PACKS_PATH}{{name}}"), get(handle_pack_request))
        .route_layer(DefaultBodyLimit::max(MAX_MESSAGE_BYTES))
        .route_layer(from_fn_with_state(state.clone(), authorize_request))
        .with_state(state);
    match site {
        Some(site) => pairing_routes.fallback_service(site.into_router()),
        None => pairing_routes.fallback(async || build_error_response(404, MISSING_SITE_MESSAGE)),
    }
}

/// Checks the bearer token before any of the request body is read.
async fn authorize_request<S>(
    State(state): State<Arc<ServerState<S>>>,
    request: Request,
    next: Next,
) -> Response {
    let header = request.headers().get(AUTHORIZATION);
    let bearer_token = header.and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    let response = if bearer_token.is_some_and(|token| state.token.matches(token)) {
        next.run(request).await
    } else {
        build_error_response(
            STATUS_UNAUTHORIZED,
            "Refused: scan the code that the studio shows.",
        )
        .into_response()
    };
    ([(CACHE_CONTROL, "no-store")], response).into_response()
}

async fn handle_pack_request<S: AssetSource>(
    State(state): State<Arc<ServerState<S>>>,
    Path(name): Path<String>,
) -> Result<Bytes, ErrorResponse> {
    let pack_bytes = lock_ignoring_poison(&state.publisher).find_pack(&name);
    pack_bytes
        .ok_or_else(|| build_error_response(404, "The requested pack is no longer published."))
}

async fn handle_exchange<S: AssetSource>(
    State(state): State<Arc<ServerState<S>>>,
    body: Bytes,
) -> Result<String, ErrorResponse> {
    let (report, save) = parse_report(&body)?;
    let is_new_client = report.client_id.is_none();
    let outcome =
        (lock_ignoring_poison(&state.session).handle_report(report, save, Instant::now()))
            .ok_or_else(|| build_error_response(STATUS_REPLACED, "Another phone has paired."))?;
    if is_new_client {
        (state.handle_event)(ServerEvent::ClientPaired);
    }
    for line in outcome
        .transcript_lines
        .iter()
        .flat_map(|text| text.lines())
    {
        (state.handle_event)(ServerEvent::TranscriptLine(line));
    }
    let mut reply = lock_ignoring_poison(&state.publisher).build_reply();
    (reply.client_id, reply.commands) = (outcome.client_id, outcome.commands);
    serde_json::to_string(&reply).map_err(|error| build_error_response(500, error))
}

fn parse_report(body: &[u8]) -> Result<(Report, Option<Save>), ErrorResponse> {
    #[derive(serde::Deserialize)]
    struct VersionHeader {
        version: u32,
    }
    let to_error_response = |error| {
        build_error_response(
            400,
            format!("The request body is not a valid report: {error}"),
        )
    };
    let VersionHeader { version } = serde_json::from_slice(body).map_err(to_error_response)?;
    if version != VERSION {
        let message = format!(
            "The studio uses protocol version {VERSION}, and the phone uses version {version}."
        );
        return Err(build_error_response(STATUS_VERSION_MISMATCH, message));
    }
    let report: Report = serde_json::from_slice(body).map_err(to_error_response)?;
    let save =
        (report.save.as_ref()).map(|text| Save::from_bytes("the phone's save", text.as_bytes()));
    Ok((
        report,
        save.transpose()
            .map_err(|error| build_error_response(400, error))?,
    ))
}
