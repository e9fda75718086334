//! The camera permission. Android does not distinguish "never requested" from "permanently denied",
//! so a denial is persisted, and the settings open only after a request that showed no prompt.

use crate::{PermissionStatus, Store};

const DECISION_FILE_NAME: &str = "camera-answer";
const DENIED_CONTENTS: &[u8] = b"refused";

/// The permission calls of the Android activity.
pub trait PermissionApi {
    fn is_granted(&self) -> bool;

    /// Returns true from [`PermissionApi::request_permission`] until the request completes or is
    /// dismissed.
    fn is_request_pending(&self) -> bool;

    /// Returns true after a denial that still allows another prompt.
    fn can_prompt_again(&self) -> bool;

    fn request_permission(&self);

    fn open_settings(&self);
}

#[derive(Clone, Copy, PartialEq)]
enum RequestKind {
    Prompted,
    /// The system may deny the request without showing a prompt.
    PossiblySuppressed,
}

pub struct CameraPermission<S, M> {
    api: S,
    store: M,
    was_denied: bool,
    pending_request: Option<RequestKind>,
}

impl<S: PermissionApi, M: Store> CameraPermission<S, M> {
    pub fn new(api: S, mut store: M) -> Self {
        let was_denied = matches!(store.load(DECISION_FILE_NAME), Ok(Some(contents)) if contents == DENIED_CONTENTS);
        Self {
            api,
            store,
            was_denied,
            pending_request: None,
        }
    }

    pub fn poll_status(&mut self) -> PermissionStatus {
        // Read before `is_granted`, so that a grant between the two calls is not treated as a
        // denial.
        let is_request_pending = self.api.is_request_pending();
        if self.api.is_granted() {
            self.pending_request = None;
            self.persist_denial(false);
            return PermissionStatus::Granted;
        }
        if is_request_pending {
            return PermissionStatus::Pending;
        }
        // A dismissed prompt counts as a denial, so that play continues.
        if let Some(pending_request) = self.pending_request.take() {
            self.persist_denial(true);
            if pending_request == RequestKind::PossiblySuppressed && !self.api.can_prompt_again() {
                self.api.open_settings();
            }
        }
        if self.was_denied {
            PermissionStatus::Denied
        } else {
            PermissionStatus::NotRequested
        }
    }

    pub fn request_access(&mut self) {
        self.pending_request = Some(match self.poll_status() {
            PermissionStatus::Granted | PermissionStatus::Pending => return,
            PermissionStatus::Denied if !self.api.can_prompt_again() => {
                RequestKind::PossiblySuppressed
            }
            _ => RequestKind::Prompted,
        });
        self.api.request_permission();
    }

    fn persist_denial(&mut self, is_denied: bool) {
        if std::mem::replace(&mut self.was_denied, is_denied) != is_denied
            && let Err(error) = (self.store).save(
                DECISION_FILE_NAME,
                if is_denied { DENIED_CONTENTS } else { b"" },
            )
        {
            log::warn!("{error:#}");
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use tempfile::{TempDir, tempdir};

    use super::*;
    use crate::DirectoryStore;

    /// Models Android 11 and later, where the second denial is permanent.
    #[derive(Default)]
    struct MockAndroid {
        is_granted: Cell<bool>,
        is_request_pending: Cell<bool>,
        denial_count: Cell<u8>,
        prompt_count: Cell<u8>,
        settings_open_count: Cell<u8>,
    }

    impl MockAndroid {
        fn respond_to_prompt(&self, is_granted: bool) {
            assert!(
                self.is_request_pending.replace(false),
                "no permission request is pending"
            );
            self.is_granted.set(is_granted);
            self.denial_count
                .update(|count| count + u8::from(!is_granted));
        }

        fn launch_app(&self, directory: &TempDir) -> CameraPermission<&Self, DirectoryStore> {
            CameraPermission::new(self, DirectoryStore::new(directory.path()))
        }
    }

    impl PermissionApi for &MockAndroid {
        fn is_granted(&self) -> bool {
            self.is_granted.get()
        }

        fn is_request_pending(&self) -> bool {
            self.is_request_pending.get()
        }

        fn can_prompt_again(&self) -> bool {
            self.denial_count.get() == 1
        }

        fn request_permission(&self) {
            if self.denial_count.get() < 2 {
                self.is_request_pending.set(true);
                self.prompt_count.update(|count| count + 1);
            }
        }

        fn open_settings(&self) {
            self.settings_open_count.update(|count| count + 1);
        }
    }

    #[test]
    fn prompts_once_and_waits_for_grant() {
        let (android, directory) = (MockAndroid::default(), tempdir().unwrap());
        let mut permission = android.launch_app(&directory);
        assert_eq!(permission.poll_status(), PermissionStatus::NotRequested);
        permission.request_access();
        permission.request_access();
        assert_eq!(permission.poll_status(), PermissionStatus::Pending);
        android.respond_to_prompt(true);
        permission.request_access();
        assert_eq!(permission.poll_status(), PermissionStatus::Granted);
        assert_eq!(android.prompt_count.get(), 1);
    }

    #[test]
    fn denial_persists_until_later_grant() {
        let (android, directory) = (MockAndroid::default(), tempdir().unwrap());
        let mut permission = android.launch_app(&directory);
        permission.request_access();
        android.respond_to_prompt(false);
        assert_eq!(permission.poll_status(), PermissionStatus::Denied);
        assert_eq!(
            android.launch_app(&directory).poll_status(),
            PermissionStatus::Denied
        );

        android.is_granted.set(true);
        assert_eq!(
            android.launch_app(&directory).poll_status(),
            PermissionStatus::Granted
        );
        // A one-time grant expires.
        android.is_granted.set(false);
        assert_eq!(
            android.launch_app(&directory).poll_status(),
            PermissionStatus::NotRequested
        );
    }

    #[test]
    fn opens_settings_only_when_prompt_is_suppressed() {
        let (android, directory) = (MockAndroid::default(), tempdir().unwrap());
        let mut permission = android.launch_app(&directory);
        for _ in 0..2 {
            permission.request_access();
            android.respond_to_prompt(false);
            assert_eq!(permission.poll_status(), PermissionStatus::Denied);
        }
        assert_eq!(android.settings_open_count.get(), 0);
        permission.request_access();
        assert_eq!(
            [(); 2].map(|()| permission.poll_status()),
            [PermissionStatus::Denied; 2]
        );
        assert_eq!(android.settings_open_count.get(), 1);
    }

    #[test]
    fn dismissed_prompt_counts_as_denial_and_can_repeat() {
        let (android, directory) = (MockAndroid::default(), tempdir().unwrap());
        let mut permission = android.launch_app(&directory);
        permission.request_access();
        android.is_request_pending.set(false);
        assert_eq!(permission.poll_status(), PermissionStatus::Denied);
        permission.request_access();
        android.respond_to_prompt(true);
        assert_eq!(permission.poll_status(), PermissionStatus::Granted);
        assert_eq!(android.settings_open_count.get(), 0);
    }

    #[test]
    fn reports_denial_when_prompt_is_suppressed_and_store_fails() {
        let (android, directory) = (MockAndroid::default(), tempdir().unwrap());
        android.denial_count.set(2);
        std::fs::create_dir(directory.path().join(DECISION_FILE_NAME)).unwrap();
        let mut permission = android.launch_app(&directory);
        permission.request_access();
        assert_eq!(permission.poll_status(), PermissionStatus::Denied);
        assert_eq!(android.settings_open_count.get(), 0);
    }
}
