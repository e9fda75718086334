//! The part of a save's schema that holds running scenes and the directors' states.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredSceneInstance {
    pub scene: String,
    /// Hash of the scene's source text. `cursor` is valid only for that text.
    pub fingerprint: u64,
    pub cast: Vec<String>,
    pub cursor: StoredCursor,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum StoredCursor {
    #[serde(rename = "Fresh")]
    NotStarted,
    #[serde(rename = "Busy")]
    ActionRunning,
    Waiting(u32),
    #[serde(rename = "In")]
    InChild(u16, Box<StoredCursor>),
    #[serde(rename = "Before")]
    BeforeIteration(u16),
    #[serde(rename = "InAll")]
    InParallel(Vec<Option<StoredCursor>>),
    InScene(Box<StoredSceneInstance>),
    InDialogue(Box<StoredDialogue>),
    InNetwork(Box<StoredNetwork>),
    #[serde(rename = "InWeb")]
    InPlanner(Box<StoredPlanner>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredDialogue {
    pub beat: StoredSceneInstance,
    pub phase: StoredDialoguePhase,
    #[serde(rename = "owes_recall")]
    pub needs_resume_line: bool,
    pub is_speaking: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum StoredDialoguePhase {
    #[serde(rename = "Due")]
    Deferred,
    #[serde(rename = "Opening")]
    Entering,
    #[serde(rename = "Acting")]
    Running,
    #[serde(rename = "Acted")]
    StepsFinished,
    #[serde(rename = "Asking")]
    Offering(u8),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredNetwork {
    #[serde(rename = "tenses")]
    pub status: StoredIntervalStatus,
    #[serde(rename = "parts")]
    pub action_cursors: Vec<(u8, StoredCursor)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct StoredIntervalStatus {
    pub past: u64,
    pub now: u64,
    pub stale: u64,
    pub is_settled: bool,
    #[serde(rename = "is_watching")]
    pub needs_polling: bool,
    #[serde(rename = "is_resting")]
    pub is_restart_pending: bool,
}

/// Actions and events are stored by index, so any edit to an event restarts the planner.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredPlanner {
    #[serde(rename = "course")]
    pub progress: StoredPlannerProgress,
    #[serde(rename = "acts")]
    pub running_actions: Vec<(u16, StoredSceneInstance)>,
    #[serde(rename = "pastimes")]
    pub idle_scenes: Vec<StoredSceneInstance>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredPlannerProgress {
    pub seed: u64,
    #[serde(rename = "outlook")]
    pub inputs: StoredPlanningInputs,
    pub goal: Option<u16>,
    pub phase: StoredPlannerPhase,
    #[serde(rename = "rests")]
    pub crowd_cooldowns: Vec<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredPlanningInputs {
    pub facts: StoredFactSet,
    #[serde(rename = "crowds")]
    pub available_crowds: u32,
    #[serde(rename = "tastes")]
    pub preferences: Vec<i32>,
    pub is_choosing: bool,
}

/// The low and the high 64 bits of a set of 128 facts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct StoredFactSet(pub u64, pub u64);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum StoredPlannerPhase {
    #[serde(rename = "Undecided")]
    NeedsPlan,
    Planning {
        ticks: u32,
        is_due: bool,
    },
    #[serde(rename = "Following")]
    Executing {
        plan: Vec<u16>,
        is_settled: bool,
    },
    #[serde(rename = "Asking")]
    Offering {
        options: Vec<(u16, u16)>,
        #[serde(rename = "read")]
        read_count: Option<u8>,
        is_speaking: bool,
    },
    #[serde(rename = "Stuck")]
    NoPlan,
}
