//! The actions and poses against a real runtime: Monado, whose remote driver takes its head and
//! controllers from a socket. `scripts/test-headset` starts it.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result};
use glam::{Quat, Vec3};
use openxr::headless::SessionCreateInfo;
use openxr::{
    AnyGraphics, ApplicationInfo, Event, EventDataBuffer, ExtensionSet, FormFactor, Headless,
    Session, SessionState, ViewConfigurationType,
};
use picnic_gestures::{GestureRecognizer, Interaction, Target, TargetKind};
use picnic_xr::{Hand, Headset, PointerTarget, Pose, TrackedBody, XrInput};

/// The remote driver's port, its packet size, and byte offsets in the packet.
const PORT: u16 = 4242;
const PACKET_SIZE: usize = 376;
const HEAD_OFFSET: usize = 104;
const HAND_OFFSETS: [usize; 2] = [136, 256];
const TRIGGER_OFFSET: usize = 72;
const IS_ACTIVE_OFFSET: usize = 105;
const POLL_INTERVAL: Duration = Duration::from_millis(10);

struct Monado {
    socket: TcpStream,
    packet: [u8; PACKET_SIZE],
    session: Session<AnyGraphics>,
    xr_input: XrInput,
}

impl Monado {
    fn connect() -> Result<Self> {
        let mut extensions = ExtensionSet::default();
        extensions.mnd_headless = true;
        extensions.khr_convert_timespec_time = true;
        extensions.ext_hand_interaction = true;
        let info = ApplicationInfo {
            application_name: "test",
            ..Default::default()
        };
        let instance = picnic_xr::load_entry()?.create_instance(&info, &extensions, &[])?;
        let system = instance.system(FormFactor::HEAD_MOUNTED_DISPLAY)?;
        #[expect(unsafe_code, reason = "a session may hold graphics handles")]
        // SAFETY: a headless session holds no graphics handles.
        let session_result =
            unsafe { instance.create_session::<Headless>(system, &SessionCreateInfo {}) };
        let session = session_result?.0.into_any_graphics();
        let xr_input = XrInput::attach(&session)?;
        wait_for_state(&session, SessionState::READY)?;
        session.begin(ViewConfigurationType::PRIMARY_STEREO)?;
        wait_for_state(&session, SessionState::FOCUSED)?;

        let mut socket = TcpStream::connect((Ipv4Addr::LOCALHOST, PORT))?;
        socket.set_nodelay(true)?;
        let mut packet = [0; PACKET_SIZE];
        socket.read_exact(&mut packet)?;
        packet[..8].copy_from_slice(b"mndrmt3\0");
        Ok(Self {
            socket,
            packet,
            session,
            xr_input,
        })
    }

    /// Sends the poses, and returns what OpenXR then reports. `head` must differ from the previous
    /// pose, so that the update can be detected.
    fn send_poses(&mut self, head: Pose, hands: [Option<Hand>; 2]) -> Result<TrackedBody> {
        let read = |monado: &Self| monado.xr_input.read_body(monado.session.instance().now()?);
        let previous_position = read(self)?
            .head
            .context("the runtime reported no head pose")?
            .position;
        self.write_pose(HEAD_OFFSET, head);
        for (offset, hand) in HAND_OFFSETS.into_iter().zip(hands) {
            self.packet[offset + IS_ACTIVE_OFFSET] = hand.is_some().into();
            if let Some(hand) = hand {
                self.write_pose(offset, hand.aim);
                self.write_floats(offset + TRIGGER_OFFSET, &[hand.squeeze]);
            }
        }
        self.socket.write_all(&self.packet)?;
        for _ in 0..3000 {
            if read(self)?
                .head
                .is_some_and(|pose| pose.position != previous_position)
            {
                return read(self);
            }
            sleep(POLL_INTERVAL);
        }
        anyhow::bail!("the reported head pose did not change within 30 seconds")
    }

    fn write_pose(&mut self, offset: usize, pose: Pose) {
        self.write_floats(offset, &pose.rotation.to_array());
        self.write_floats(offset + 16, &pose.position.to_array());
    }

    fn write_floats(&mut self, offset: usize, values: &[f32]) {
        let bytes: Vec<_> = values
            .iter()
            .flat_map(|value| value.to_ne_bytes())
            .collect();
        self.packet[offset..][..bytes.len()].copy_from_slice(&bytes);
    }
}

fn wait_for_state(session: &Session<AnyGraphics>, state: SessionState) -> Result<()> {
    let mut buffer = EventDataBuffer::new();
    for _ in 0..3000 {
        match session.instance().poll_event(&mut buffer)? {
            Some(Event::SessionStateChanged(change)) if change.state() == state => return Ok(()),
            Some(_) => {}
            None => sleep(POLL_INTERVAL),
        }
    }
    anyhow::bail!("the session did not reach state {state:?} within 30 seconds")
}

fn create_facing_pose(position: Vec3, point: Vec3) -> Pose {
    let rotation = Quat::look_at_rh(position, point, Vec3::Y).inverse();
    Pose { position, rotation }
}

#[test]
fn controller_places_mat_then_taps_presses_and_shakes() -> Result<()> {
    picnic_xr::check_headset_available()?;
    let mut monado = Monado::connect()?;
    let (head, rest_position) = (Vec3::new(0.3, 1.2, 0.2), Vec3::new(0.4, 0.8, -0.1));
    let hand = |aim, squeeze| Some(Hand { aim, squeeze });

    // The runtime's reference space has its own origin, so positions are compared relative to the
    // head.
    let aim = create_facing_pose(rest_position, Vec3::ZERO);
    let reported = monado.send_poses(
        create_facing_pose(head, rest_position),
        [None, hand(aim, 0.6)],
    )?;
    let (reported_head, right) = (reported.head.unwrap(), reported.hands[1].unwrap());
    let origin = head - reported_head.position;
    assert!(
        reported_head
            .forward()
            .abs_diff_eq((rest_position - head).normalize(), 1e-4)
    );
    assert!((origin + right.aim.position).abs_diff_eq(rest_position, 1e-4));
    assert!(right.aim.forward().abs_diff_eq(aim.forward(), 1e-4));
    assert!((right.squeeze - 0.6).abs() < 1e-4 && reported.hands[0].is_none());

    let (centre, radius) = (Vec3::new(-0.3, 0.17, 0.0), 0.16);
    let (mut headset, mut recognizer, mut frames) =
        (Headset::default(), GestureRecognizer::new(&[]), 0_u16);
    let mut run_frames = |count: u8, hands: &dyn Fn(Vec3, f32) -> [Option<Hand>; 2]| {
        let mut interactions = Vec::new();
        for _ in 0..count {
            frames += 1;
            let time = f64::from(frames) / 60.0;
            let bear = origin + headset.stage_from_room().inverse().transform_point3(centre);
            let head_pose =
                create_facing_pose(head + 1e-3 * f32::from(frames % 2) * Vec3::Y, rest_position);
            let body = monado.send_poses(head_pose, hands(bear, time as f32))?;
            let input = headset.update(time, &body, &[PointerTarget::OnStage { centre, radius }]);
            let targets = [Target {
                name: "bear".into(),
                centre: headset.panel().project(centre).into(),
                radius: 120.0,
                kind: TargetKind::Plain,
                overlay: None,
            }];
            interactions.extend(
                (input.touches.iter())
                    .filter_map(|&touch| recognizer.handle_touch(touch, &targets)),
            );
            interactions.extend(
                input
                    .acceleration
                    .and_then(|acceleration| recognizer.handle_acceleration(time, acceleration)),
            );
            interactions.extend(recognizer.advance(time));
        }
        anyhow::Ok(interactions)
    };
    for squeeze in [0.0, 1.0, 0.0] {
        assert_eq!(run_frames(20, &|_, _| [None, hand(aim, squeeze)])?, []);
    }
    let mut pinch = |frames| {
        let mut interactions = Vec::new();
        for (frames, squeeze) in [(20, 0.0), (frames, 1.0), (2, 0.0)] {
            let left = |bear, _| [hand(create_facing_pose(head - 0.2, bear), squeeze), None];
            interactions.extend(run_frames(frames, &left)?);
        }
        anyhow::Ok(interactions)
    };
    let (tap_interactions, press_interactions) = (pinch(10)?, pinch(60)?);
    assert!(matches!(
        &tap_interactions[..],
        [Interaction::Tap {
            target: Some(_),
            ..
        }]
    ));
    assert!(matches!(
        &press_interactions[..],
        [Interaction::LongPress {
            target: Some(_),
            ..
        }]
    ));

    let shake_hand = |bear, time: f32| {
        let position = rest_position + 0.05 * (25.0 * time).sin() * Vec3::Y;
        [None, hand(create_facing_pose(position, bear), 0.0)]
    };
    assert_eq!(run_frames(60, &shake_hand)?, [Interaction::ShakeStart]);
    assert_eq!(run_frames(60, &|_, _| [None; 2])?, [Interaction::ShakeEnd]);
    Ok(())
}
