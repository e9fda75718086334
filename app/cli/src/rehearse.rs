//! `picnic rehearse`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use picnic_analysis::meddling::{self, MeddlingPlayer};
use picnic_story::{
    Diagnostics, HintEngine, HintLevel, Playthrough, ScriptRunner, ScriptStatus, StoryEvent,
    TICKS_PER_SECOND,
};

use crate::language::resolve_language;
use crate::loader::{self, scripts};

/// Plays a story without a window and prints the transcript, until it ends or waits for input
#[derive(clap::Args)]
#[command(after_help = "Example: picnic rehearse bears --script bees")]
pub struct Args {
    /// A built-in name, a story directory or a pack
    story: PathBuf,
    /// The input script: a file, or the name of one in the story's scripts directory
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The random seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// After the script, simulate a child who follows each second-level hint
    #[arg(long)]
    follow_hints: bool,
    /// After the script, simulate a child who gives a random input every 0.3 to 2.5 s. The seed
    /// selects the mix of inputs
    #[arg(long, conflicts_with = "follow_hints")]
    meddle: bool,
    /// Print the lines of this translation, such as es [default: the story's own language]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
}

/// Timeout of `--follow-hints`, in minutes of story time.
const HINT_TIMEOUT_MINUTES: u32 = 30;

pub fn run_command(args: Args) -> Result<()> {
    let assets = loader::open_story(&args.story)?;
    let known_languages: Vec<_> = assets.story.iter_caption_languages().collect();
    let language = (args.language.as_deref())
        .map_or(Ok(""), |code| resolve_language(code, &known_languages))?;
    let script = args
        .script
        .map(|name| scripts::resolve_script(&assets, &name))
        .transpose()?;
    let mut playthrough = Playthrough::new(assets.story.clone(), args.seed);
    playthrough.set_voice_language(language);
    let (mut stdout, mut write_result) = (std::io::stdout().lock(), Ok(()));
    let player = (args.meddle).then(|| MeddlingPlayer::new(&assets.story, args.seed));
    if let Some(player) = &player {
        writeln!(stdout, "        == The player is {player}")?;
    }
    let print_event = |tick, event: &StoryEvent| {
        if let Some(line) = event
            .format_translated_line(&assets.story, tick, language)
            .filter(|_| write_result.is_ok())
        {
            write_result = writeln!(stdout, "{line}");
        }
    };
    let runner = ScriptRunner::new(script.unwrap_or_default());
    if args.follow_hints {
        follow_hints(runner, &mut playthrough, print_event)?;
    } else if let Some(player) = player {
        run_meddling_player(runner, player, &mut playthrough, print_event)?;
    } else {
        runner.run_to_end(&mut playthrough, print_event)?;
    }
    write_result?;
    if playthrough.state().ending(&assets.story).is_none() {
        let outcome = match playthrough.state().ticks_until_event() {
            _ if args.follow_hints => {
                &format!("has not ended after {HINT_TIMEOUT_MINUTES} minutes of hints")
            }
            _ if args.meddle => &format!(
                "has not ended after {} minutes of meddling",
                meddling::TIMEOUT_MINUTES
            ),
            Some(_) => "goes round like this, and waits for the player",
            None => "waits for the player",
        };
        writeln!(stdout, "        == The story {outcome}")?;
    }
    Ok(())
}

fn run_meddling_player(
    mut runner: ScriptRunner,
    mut player: MeddlingPlayer,
    playthrough: &mut Playthrough,
    mut print_event: impl FnMut(u64, &StoryEvent),
) -> Result<(), Diagnostics> {
    let (mut elapsed_ticks, mut next_input_tick) = (0, u64::from(player.draw_interval_ticks()));
    while elapsed_ticks < meddling::TIMEOUT_TICKS {
        let mut events = Vec::new();
        let status = runner.tick(playthrough, &mut events);
        let is_script_finished = matches!(status, Ok(ScriptStatus::Finished));
        elapsed_ticks += u64::from(is_script_finished);
        if elapsed_ticks == next_input_tick {
            if let Some(input) = player.draw_input(playthrough.state()) {
                playthrough.apply_input(input, &mut events);
            }
            next_input_tick += u64::from(player.draw_interval_ticks());
        }
        (events.iter()).for_each(|event| print_event(playthrough.tick_count(), event));
        status?;
        if is_script_finished && playthrough.state().board.ending.is_some() {
            break;
        }
    }
    Ok(())
}

fn follow_hints(
    mut runner: ScriptRunner,
    playthrough: &mut Playthrough,
    mut print_event: impl FnMut(u64, &StoryEvent),
) -> Result<(), Diagnostics> {
    let (mut hint_engine, mut remaining_ticks) = (
        HintEngine::default(),
        HINT_TIMEOUT_MINUTES * 60 * TICKS_PER_SECOND,
    );
    while remaining_ticks > 0 && playthrough.state().ending(playthrough.story()).is_none() {
        let mut events = Vec::new();
        let progress = runner.tick(playthrough, &mut events);
        if matches!(progress, Ok(ScriptStatus::Finished)) {
            remaining_ticks -= 1;
            let explicit_hint = hint_engine
                .hint()
                .filter(|hint| hint.level > HintLevel::Mention);
            if let Some(hint) = explicit_hint.filter(|_| hint_engine.speech().is_none()) {
                playthrough.apply_input(hint.action.input, &mut events);
            }
        }
        hint_engine.handle_events(playthrough.story(), playthrough.state(), &events);
        hint_engine.tick(playthrough.story(), playthrough.state(), &mut events);
        events
            .iter()
            .for_each(|event| print_event(playthrough.tick_count(), event));
        progress?;
    }
    Ok(())
}
