//! The parental gate: a multiplication written in words, which young children cannot answer.

use bevy::prelude::*;
use picnic_locale::{Message, message, tr};

use super::page::{Control, ControlStyle, ParentPage, Row, add_page};
use crate::input::ButtonId;

use crate::session::AppTexts;
use crate::ui::menu::{Menu, MenuNavigator, MenuPressed, MenuSystems, open_on_press};

const FACTOR_NAMES: [Message; 4] = [
    message!("six"),
    message!("seven"),
    message!("eight"),
    message!("nine"),
];
/// The value of the first of [`FACTOR_NAMES`].
const MIN_FACTOR: u16 = 6;
const KEY_ROWS: [[u8; 5]; 2] = [[1, 2, 3, 4, 5], [6, 7, 8, 9, 0]];
/// The gate closes after this many wrong answers and taps on its background, which suggest a child.
const MAX_MISTAKES: u8 = 3;

pub(super) fn plugin(app: &mut App) {
    add_page(app, Menu::Gate, describe_page, handle_press);
    let open_gate = open_on_press(Menu::Gate, |press| press.button == ButtonId::ParentGate);
    app.add_systems(OnEnter(Menu::Gate), spawn_gate)
        .add_systems(Update, open_gate.in_set(MenuSystems::HandlePresses));
}

#[derive(Clone, Copy)]
struct GateQuestion {
    factors: [u16; 2],
    answer: Option<u16>,
    /// Every product has two digits, so a third digit clears the answer.
    digit_count: u8,
}

impl GateQuestion {
    fn new(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        Self {
            factors: [(); 2].map(|()| MIN_FACTOR + rng.usize(..FACTOR_NAMES.len()) as u16),
            answer: None,
            digit_count: 0,
        }
    }

    fn push_digit(&mut self, digit: u8) {
        let answer = 10 * self.answer.unwrap_or(0) + u16::from(digit);
        self.answer = (self.digit_count < 2).then_some(answer);
        self.digit_count = (self.digit_count + 1) % 3;
    }

    fn clear_answer(&mut self) {
        self.answer = None;
        self.digit_count = 0;
    }

    fn is_correct(&self) -> bool {
        self.answer == Some(self.factors[0] * self.factors[1])
    }
}

#[derive(Component)]
struct Gate {
    question: GateQuestion,
    mistake_count: u8,
    wrong_answer_count: u8,
}

/// Returns a question that differs from `previous`.
fn create_question(time: &Time, previous: Option<GateQuestion>) -> GateQuestion {
    let mut seed = time.elapsed().as_micros() as u64;
    while previous.is_some_and(|previous| previous.factors == GateQuestion::new(seed).factors) {
        seed += 1;
    }
    GateQuestion::new(seed)
}

fn spawn_gate(mut commands: Commands, time: Res<Time>) {
    let gate = Gate {
        question: create_question(&time, None),
        mistake_count: 0,
        wrong_answer_count: 0,
    };
    commands.spawn((gate, DespawnOnExit(Menu::Gate)));
}

fn describe_page(gate: Single<&Gate>, texts: Res<AppTexts>) -> ParentPage {
    let [first, second] = (gate.question.factors)
        .map(|factor| texts.translate(&FACTOR_NAMES[usize::from(factor - MIN_FACTOR)]));
    let mut rows = vec![
        Row::Answer {
            label: tr!(
                texts,
                "What is {first} times {second}?",
                first = first,
                second = second
            ),
            text: gate
                .question
                .answer
                .map_or_default(|answer| answer.to_string()),
        },
        match gate.wrong_answer_count {
            0 => Row::new_note(tr!(texts, "Answer this to open the settings.")),
            1 => Row::new_warning(tr!(texts, "That is not right. Here is another one.")),
            _ => Row::new_warning(tr!(texts, "That is not right either. One more try.")),
        },
    ];
    let create_key = |digit| Control::new(ButtonId::Digit(digit), digit.to_string());
    rows.extend(KEY_ROWS.map(|digits| Row::Keys {
        controls: digits.map(create_key).into(),
    }));
    ParentPage {
        title: tr!(texts, "For grown-ups"),
        rows,
        footer: vec![
            Control::new(ButtonId::Close, tr!(texts, "Close")).with_link(Menu::Closed),
            Control::new(ButtonId::Backspace, tr!(texts, "Clear")),
            Control::new(ButtonId::Submit, tr!(texts, "OK")).with_style(ControlStyle::Primary),
        ],
    }
}

/// A correct answer opens the settings. A wrong one changes the question.
fn handle_press(
    press: On<MenuPressed>,
    time: Res<Time>,
    mut gate: Single<&mut Gate>,

    mut navigator: MenuNavigator,
) {
    match press.button {
        ButtonId::Digit(digit) => gate.question.push_digit(digit),
        ButtonId::Backspace => gate.question.clear_answer(),
        ButtonId::Submit if gate.question.is_correct() => navigator.open(Menu::GeneralSettings),
        ButtonId::Submit => {
            gate.question = create_question(&time, Some(gate.question));
            gate.wrong_answer_count += 1;
            gate.mistake_count += 1;
        }
        ButtonId::Background => gate.mistake_count += 1,
        _ => {}
    }
    if gate.mistake_count >= MAX_MISTAKES {
        navigator.open(Menu::Closed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_key_presses_rarely_pass() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut is_passed = |seed| {
            let mut question = GateQuestion::new(seed);
            // Ten digits, submit, close and backspace.
            loop {
                match rng.u8(..13) {
                    10 => return question.is_correct(),
                    11 => return false,
                    12 => question.clear_answer(),
                    digit => question.push_digit(digit),
                }
            }
        };
        assert!((0..100_000).filter(|&seed| is_passed(seed)).count() < 200);
    }

    #[test]
    fn mistyped_answer_can_be_corrected() {
        let question = GateQuestion::new(1);
        let product = (question.factors[0] * question.factors[1]) as u8;
        let tens = product / 10;
        let ones = product % 10;
        let type_digits = |mut question: GateQuestion, digits: &[u8]| {
            digits.iter().for_each(|&digit| question.push_digit(digit));
            question
        };
        assert!(type_digits(question, &[tens, ones]).is_correct());
        assert!(type_digits(question, &[1, 1, 1, tens, ones]).is_correct());
        assert!(!type_digits(question, &[tens]).is_correct());

        let mut cleared_question = type_digits(question, &[1]);
        cleared_question.clear_answer();
        assert!(type_digits(cleared_question, &[tens, ones]).is_correct());
    }
}
