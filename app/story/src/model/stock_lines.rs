//! Built-in hint lines, used where a story has no authored hint.

use super::{Id, Input, Line, Reach, Side, Story, THE_END};

/// A built-in hint line. [`StockLine::TEXTS`] has the text of each variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`TEXTS` gives each variant's text")]
pub enum StockLine {
    Idea,
    Tap,
    Press,
    Throw,
    Lay,
    Shake,
    Draw,
    Closer,
    Further,
    WalkAround,
    Above,
    Look,
    Peek,
    LookAway,
    TapHere,
    PraiseDrawing,
    PraiseAndCorrectDrawing,
    WindDownWarning,
    PickChoice,
    ResumeDialogue,
    MatchTile,
    Cover,
    Uncover,
    Stroke,
    SetOn,
    TakeOff,
}

impl StockLine {
    /// Each line with its English text.
    pub const TEXTS: [(Self, &str); 26] = [
        (Self::Idea, "Ooh, I have an idea!"),
        (Self::Tap, "Give it a tap!"),
        (Self::Press, "Keep your finger on it, like this."),
        (Self::Throw, "Slide it over, like this!"),
        (Self::Lay, "Slide it onto the mat, like this!"),
        (Self::Shake, "Hold on tight, and give us a shake!"),
        (Self::Draw, "Draw it with your finger, like this!"),
        (Self::Closer, "Come closer. Closer!"),
        (Self::Further, "Take a big step back."),
        (Self::WalkAround, "Follow the footprints!"),
        (Self::Above, "Look down from up high, like a bird!"),
        (Self::Look, "Point at it, and keep looking."),
        (Self::Peek, "Follow the footprints, and peek!"),
        (Self::LookAway, "Look away. No peeking!"),
        (Self::TapHere, "Just tap here!"),
        (Self::PraiseDrawing, "Ooh, pretty!"),
        (
            Self::PraiseAndCorrectDrawing,
            "Ooh, pretty! Now one like this.",
        ),
        (
            Self::WindDownWarning,
            "I'm getting sleepy. Nearly time to rest.",
        ),
        (Self::PickChoice, "Tap the picture you like!"),
        (Self::ResumeDialogue, "Now, where were we?"),
        (Self::MatchTile, "This tile matches. Tap it!"),
        (Self::Cover, "Put your hand over, like this!"),
        (Self::Uncover, "Now take your hand away!"),
        (Self::Stroke, "Stroke gently, like this."),
        (Self::SetOn, "Put it down there, like this!"),
        (Self::TakeOff, "Lift it off, like this!"),
    ];

    /// Returns true if `story` can need this line.
    pub fn is_used_by(self, story: &Story) -> bool {
        match self {
            Self::PickChoice if story.planner.choice_condition.is_some() => true,
            Self::PickChoice | Self::ResumeDialogue => story.beats.names().next().is_some(),
            Self::MatchTile => story.library().scene_names().next().is_some(),
            Self::Cover | Self::Uncover | Self::Stroke | Self::SetOn | Self::TakeOff => {
                (story.iter_inputs()).any(|input| Self::for_demonstration(input) == Some(self))
            }
            _ => true,
        }
    }

    /// Returns the line that accompanies a demonstration of `input`, or `None` if it cannot be
    /// demonstrated.
    pub fn for_demonstration(input: Input) -> Option<Self> {
        Some(match input {
            Input::Tap(_) | Input::TapSpot(_) => Self::Tap,
            Input::Press(_) | Input::PressSpot(_) => Self::Press,
            Input::Throw(..) => Self::Throw,
            Input::Lay(_) => Self::Lay,
            Input::Shake | Input::ShakeEnd => Self::Shake,
            Input::Draw(_) => Self::Draw,
            Input::Reach(Reach::Near) | Input::Closer => Self::Closer,
            Input::Reach(Reach::Far) => Self::Further,
            Input::Side(Side::Above) | Input::Peek(_, Side::Above) => Self::Above,
            Input::Side(_) => Self::WalkAround,
            Input::Look(_) | Input::Stare(..) => Self::Look,
            Input::Peek(..) => Self::Peek,
            Input::LookAway(_) => Self::LookAway,
            Input::Choose(_) => Self::PickChoice,
            Input::Tile(_) => Self::MatchTile,
            Input::Cover(_) => Self::Cover,
            Input::Uncover(_) => Self::Uncover,
            Input::Stroke(_) => Self::Stroke,
            Input::SetOn(..) => Self::SetOn,
            Input::TakeOff(..) => Self::TakeOff,
            // The card may not have been printed, and `Midway` may be in either direction.
            Input::Lift(_) | Input::Reach(Reach::Midway) | Input::TakeBack => return None,
        })
    }

    /// Returns this line's entry in `story`, or `None` if it has none.
    pub fn find_line(self, story: &Story) -> Option<Id<Line>> {
        let (_, text) = Self::TEXTS
            .iter()
            .find(|(stock_line, _)| *stock_line == self)?;
        story.lines.find(story.get_stock_text(text))
    }
}

impl Story {
    /// Yields the English of [`THE_END`] and of each built-in line that the story can need.
    pub fn iter_stock_ids(&self) -> impl Iterator<Item = &'static str> {
        let lines = (StockLine::TEXTS.into_iter()).filter(|(line, _)| line.is_used_by(self));
        [THE_END].into_iter().chain(lines.map(|(_, text)| text))
    }

    /// Returns a built-in line or [`THE_END`] in the story's language, or else its `english_text`.
    pub fn get_stock_text<'a>(&'a self, english_text: &'a str) -> &'a str {
        (self.stock_texts.get(english_text)).map_or(english_text, |text| text)
    }
}
