//! JNI calls to `PicnicActivity.java`, which runs the operations that Android allows only on its UI
//! thread.

use android_activity::AndroidApp;
use jni::objects::{JObject, JString, JValue, JValueOwned};
use jni::signature::MethodSignature;
use jni::strings::JNIStr;
use jni::{Env, JavaVM, jni_sig, jni_str};

use crate::android::permission::PermissionApi;
use crate::{Insets, QuarterRotation, Screen};

/// Calls an activity method. `scripts/check-platforms` checks that the Java source declares each
/// method called this way.
macro_rules! call {
    ($activity:expr, $name:literal, $signature:literal => $convert:expr) => {
        $activity.call_and_convert(jni_str!($name), jni_sig!($signature), &[], $convert)
    };
    ($activity:expr, $name:literal, $signature:literal $(, $argument:expr)?) => {
        $activity.call_method(jni_str!($name), jni_sig!($signature), &[$($argument.into())?])
    };
}

#[derive(Clone)]
pub struct Activity(AndroidApp);

impl Activity {
    pub fn new(app: AndroidApp) -> Self {
        Self(app)
    }

    /// Calls the method `name`. On failure, logs the error and returns `T::default()`.
    fn call_method<T>(&self, name: &JNIStr, signature: MethodSignature, arguments: &[JValue]) -> T
    where
        T: Default + for<'a> TryFrom<JValueOwned<'a>, Error = jni::errors::Error>,
    {
        self.call_and_convert(name, signature, arguments, |_, value| T::try_from(value))
    }

    /// Like [`Activity::call_method`], with a conversion that may read a Java object.
    fn call_and_convert<T: Default>(
        &self,
        name: &JNIStr,
        signature: MethodSignature,
        arguments: &[JValue],
        convert: impl for<'a> FnOnce(&mut Env<'a>, JValueOwned<'a>) -> jni::errors::Result<T>,
    ) -> T {
        // SAFETY: The pointer is to the process's only Java VM.
        let java_vm = unsafe { JavaVM::from_raw(self.0.vm_as_ptr().cast()) };
        let activity = self.0.activity_as_ptr().cast();
        let result = java_vm.attach_current_thread(|env| {
            // SAFETY: `activity` is a global reference that is valid until `android_main` returns.
            // The cast only borrows it.
            let activity = unsafe { env.as_cast_raw::<JObject>(&activity) }?;
            let value = env.call_method(&*activity, name, signature, arguments)?;
            convert(env, value)
        });
        let log_error = |error: &_| log::error!("activity method {name} failed: {error}");
        result.inspect_err(log_error).unwrap_or_default()
    }
}

fn read_string<'a>(env: &mut Env<'a>, value: JValueOwned<'a>) -> jni::errors::Result<String> {
    env.cast_local::<JString>(value.l()?)?.try_to_string(env)
}

impl Screen for Activity {
    fn list_languages(&mut self) -> Vec<String> {
        let tags: String = call!(self, "getLanguageTags", "()Ljava/lang/String;" => read_string);
        tags.split_terminator(',').map(str::to_owned).collect()
    }

    fn is_foreground(&mut self) -> bool {
        call!(self, "isInForeground", "()Z")
    }

    fn get_rotation(&mut self) -> QuarterRotation {
        let quarter_turns: i32 = call!(self, "getRotation", "()I");
        QuarterRotation::from_degrees(90 * quarter_turns)
    }

    fn get_insets(&mut self) -> Insets {
        let get_inset = |edge: i32| -> i32 { call!(self, "getInset", "(I)I", edge) };
        let [left, top, right, bottom] = [0, 1, 2, 3].map(|edge| get_inset(edge) as f32);
        Insets {
            left,
            top,
            right,
            bottom,
        }
    }

    // `AndroidApp::set_window_flags` would wait for a lock that winit holds during a frame. The
    // wake lock is held exactly while the speaker is open, so this also sets the audio focus.
    fn set_wake_lock(&mut self, is_enabled: bool) {
        call!(self, "setPlaying", "(Z)V", is_enabled)
    }
}

impl PermissionApi for Activity {
    fn is_granted(&self) -> bool {
        call!(self, "isCameraGranted", "()Z")
    }

    fn is_request_pending(&self) -> bool {
        call!(self, "isPermissionRequestPending", "()Z")
    }

    fn can_prompt_again(&self) -> bool {
        call!(self, "canRequestPermissionAgain", "()Z")
    }

    fn request_permission(&self) {
        call!(self, "requestCameraPermission", "()V")
    }

    fn open_settings(&self) {
        call!(self, "openSettings", "()V")
    }
}
