//! Reads head and hand poses from an OpenXR runtime.

use anyhow::{Context, Result, ensure};
use glam::{Quat, Vec3};
use openxr::{
    Action, ActionSet, AnyGraphics, ApplicationInfo, Binding, Entry, ExtensionSet, FormFactor,
    Instance, Path, Posef, ReferenceSpaceType, Session, Space, SpaceLocationFlags, Time,
};

use crate::{Hand, Pose, TrackedBody};

const HAND_PATHS: [&str; 2] = ["/user/hand/left", "/user/hand/right"];
/// Each interaction profile and its trigger path. A runtime maps newer controllers onto these.
const CONTROLLER_PROFILES: [(&str, &str); 5] = [
    ("khr/simple_controller", "select/click"),
    ("oculus/touch_controller", "trigger/value"),
    ("valve/index_controller", "trigger/value"),
    ("htc/vive_controller", "trigger/value"),
    ("microsoft/motion_controller", "trigger/value"),
];
/// The runtime stabilises the aim pose during this pinch input.
const HAND_TRACKING_PROFILE: (&str, &str) = ("ext/hand_interaction_ext", "aim_activate_ext/value");

/// Opens the system's OpenXR loader.
pub fn load_entry() -> Result<Entry> {
    // bevy_mod_openxr links the loader in on Windows.
    #[cfg(windows)]
    return Ok(Entry::linked());
    #[cfg(not(windows))]
    #[expect(unsafe_code, reason = "opening a library runs its code")]
    // SAFETY: the library of this name is Khronos's loader, which conforms to OpenXR.
    unsafe { Entry::load() }
        .context("the OpenXR loader is not installed (on Debian, install `libopenxr-dev`)")
}

/// Returns an error that names the cause if no OpenXR headset is available.
pub fn check_headset_available() -> Result<()> {
    let entry = load_entry()?;
    let no_runtime_message = "cannot connect to an OpenXR runtime";
    let extensions = entry.enumerate_extensions().context(no_runtime_message)?;
    ensure!(
        extensions.khr_vulkan_enable2,
        "the OpenXR runtime does not support Vulkan (XR_KHR_vulkan_enable2)"
    );
    let application_info = ApplicationInfo {
        application_name: "Picnic",
        ..Default::default()
    };
    let instance = (entry.create_instance(&application_info, &ExtensionSet::default(), &[]))
        .context(no_runtime_message)?;
    (instance.system(FormFactor::HEAD_MOUNTED_DISPLAY))
        .context("the OpenXR runtime has no headset connected")?;
    Ok(())
}

/// A session's actions and spaces.
pub struct XrInput {
    session: Session<AnyGraphics>,
    actions: ActionSet,
    squeeze: Action<f32>,
    room_space: Space,
    head_space: Space,
    hands: [(Path, Space); 2],
}

impl XrInput {
    /// The reference space of room coordinates. Every runtime supports `LOCAL`.
    pub const ROOM_SPACE: ReferenceSpaceType = ReferenceSpaceType::LOCAL;

    /// Creates and attaches the actions, at most once per `session`. Hand tracking requires
    /// `XR_EXT_hand_interaction`.
    pub fn attach(session: &Session<AnyGraphics>) -> Result<Self> {
        let instance = session.instance();
        let hand_paths = [
            instance.string_to_path(HAND_PATHS[0])?,
            instance.string_to_path(HAND_PATHS[1])?,
        ];
        let actions = instance.create_action_set("play", "Play", 0)?;
        let aim = actions.create_action::<Posef>("point", "Point", &hand_paths)?;
        let squeeze = actions.create_action::<f32>("touch", "Touch", &hand_paths)?;
        let bare_hand = instance
            .exts()
            .ext_hand_interaction
            .map(|_| HAND_TRACKING_PROFILE);
        for (profile, input) in CONTROLLER_PROFILES.into_iter().chain(bare_hand) {
            suggest_bindings(instance, profile, input, &aim, &squeeze).with_context(|| {
                format!("the OpenXR runtime rejected the bindings for {profile}")
            })?;
        }
        session.attach_action_sets(&[&actions])?;
        let hand = |side| anyhow::Ok((side, aim.create_space(session, side, Posef::IDENTITY)?));
        Ok(Self {
            session: session.clone(),
            room_space: session.create_reference_space(Self::ROOM_SPACE, Posef::IDENTITY)?,
            head_space: session
                .create_reference_space(ReferenceSpaceType::VIEW, Posef::IDENTITY)?,
            hands: [hand(hand_paths[0])?, hand(hand_paths[1])?],
            actions,
            squeeze,
        })
    }

    /// Returns the poses predicted for `time`. Call it once per frame.
    pub fn read_body(&self, time: Time) -> Result<TrackedBody> {
        self.session.sync_actions(&[(&self.actions).into()])?;
        let hand = |(side, space): &(Path, Space)| {
            let state = self.squeeze.state(&self.session, *side)?;
            let aim = self.locate_space(space, time)?.filter(|_| state.is_active);
            let squeeze = state.current_state;
            anyhow::Ok(aim.map(|aim| Hand { aim, squeeze }))
        };
        Ok(TrackedBody {
            head: self.locate_space(&self.head_space, time)?,
            hands: [hand(&self.hands[0])?, hand(&self.hands[1])?],
        })
    }

    fn locate_space(&self, space: &Space, time: Time) -> Result<Option<Pose>> {
        let location = space.locate(&self.room_space, time)?;
        let required_flags =
            SpaceLocationFlags::POSITION_VALID | SpaceLocationFlags::ORIENTATION_VALID;
        let (position, orientation) = (location.pose.position, location.pose.orientation);
        Ok(location
            .location_flags
            .contains(required_flags)
            .then(|| Pose {
                position: Vec3::new(position.x, position.y, position.z),
                rotation: Quat::from_xyzw(
                    orientation.x,
                    orientation.y,
                    orientation.z,
                    orientation.w,
                ),
            }))
    }
}

fn suggest_bindings(
    instance: &Instance,
    profile: &str,
    input: &str,
    aim: &Action<Posef>,
    squeeze: &Action<f32>,
) -> openxr::Result<()> {
    let mut bindings = Vec::new();
    for hand in HAND_PATHS {
        let path = |input| instance.string_to_path(&format!("{hand}/input/{input}"));
        bindings.push(Binding::new(aim, path("aim/pose")?));
        bindings.push(Binding::new(squeeze, path(input)?));
    }
    let profile = instance.string_to_path(&format!("/interaction_profiles/{profile}"))?;
    instance.suggest_interaction_profile_bindings(profile, &bindings)
}
