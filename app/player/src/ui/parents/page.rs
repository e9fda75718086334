//! The description of a parents' page, which has no layout.

use bevy::ecs::observer::IntoEntityObserver;
use bevy::prelude::*;
use picnic_locale::{Localizer, tr};
use serde::Serialize;

use crate::input::ButtonId;
use crate::schedule::{AppSystems, MenuStatus};
use crate::ui::menu::{Menu, MenuNavigator, MenuPressed, create_menu_root};

pub(super) fn plugin(app: &mut App) {
    let is_menu_open = |status: Res<MenuStatus>| status.is_open;
    let systems = DescribePages.run_if(is_menu_open);
    app.add_message::<PageTextEntered>()
        .configure_sets(Update, systems.in_set(AppSystems::Animate));
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct DescribePages;

/// The open page, on its menu's root entity.
#[derive(Component, Default, PartialEq, Serialize)]
pub(in crate::ui) struct ParentPage {
    pub title: String,
    pub rows: Vec<Row>,
    /// The buttons that leave the page. Each keeps its position, whatever the rows are.
    pub footer: Vec<Control>,
}

#[derive(PartialEq, Serialize)]
#[serde(
    tag = "kind",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub(in crate::ui) enum Row {
    /// Small text, which is announced when it changes.
    Note {
        text: String,
        is_warning: bool,
    },
    /// A question, and what has been typed with the page's keys.
    Answer {
        label: String,
        text: String,
    },
    /// Options of which one is selected.
    Options {
        label: String,
        controls: Vec<Control>,
    },
    Switch {
        control: Control,
    },
    Buttons {
        label: String,
        controls: Vec<Control>,
    },
    /// One row of a keypad.
    Keys {
        controls: Vec<Control>,
    },
    /// Editable text. A host sends [`PageTextEntered`], and the app shows `control` instead.
    TextInput {
        label: String,
        text: String,
        max_length: usize,
        control: Control,
    },
    /// Headings, each with lines of small text.
    Facts {
        sections: Vec<(String, String)>,
    },
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::ui) struct Control {
    #[serde(rename = "id")]
    pub button: ButtonId,
    pub label: String,
    pub style: ControlStyle,
    pub is_selected: bool,
    pub is_enabled: bool,
    /// The menu that a press opens.
    #[serde(skip)]
    link: Option<Menu>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::ui) enum ControlStyle {
    Plain,
    /// The button that finishes the page, or the safe answer to a question.
    Primary,
    Destructive,
}

/// A host's new content for the page's [`Row::TextInput`].
#[derive(Message)]
pub(in crate::ui) struct PageTextEntered(pub String);

impl Control {
    pub(super) fn new(button: ButtonId, label: impl Into<String>) -> Self {
        Self {
            button,
            label: label.into(),
            style: ControlStyle::Plain,
            is_selected: false,
            is_enabled: true,
            link: None,
        }
    }

    pub(super) fn with_style(self, style: ControlStyle) -> Self {
        Self { style, ..self }
    }

    pub(super) fn with_selection(self, is_selected: bool) -> Self {
        Self {
            is_selected,
            ..self
        }
    }

    /// Makes a press open `link`. Without one, the control is disabled.
    pub(super) fn with_link(self, link: impl Into<Option<Menu>>) -> Self {
        let link = link.into();
        let is_enabled = link.is_some();
        Self {
            link,
            is_enabled,
            ..self
        }
    }
}

impl Row {
    pub(super) fn new_note(text: impl Into<String>) -> Self {
        Self::Note {
            text: text.into(),
            is_warning: false,
        }
    }

    pub(super) fn new_warning(text: impl Into<String>) -> Self {
        Self::Note {
            text: text.into(),
            is_warning: true,
        }
    }

    pub(super) fn new_switch(button: ButtonId, label: impl Into<String>, is_on: bool) -> Self {
        let control = Control::new(button, label).with_selection(is_on);
        Self::Switch { control }
    }

    pub(super) fn new_options(
        label: impl Into<String>,
        controls: impl IntoIterator<Item = Control>,
    ) -> Self {
        Self::Options {
            label: label.into(),
            controls: controls.into_iter().collect(),
        }
    }

    pub(super) fn new_buttons(label: impl Into<String>, controls: impl Into<Vec<Control>>) -> Self {
        Self::Buttons {
            label: label.into(),
            controls: controls.into(),
        }
    }

    fn controls(&self) -> &[Control] {
        match self {
            Self::Options { controls, .. }
            | Self::Buttons { controls, .. }
            | Self::Keys { controls } => controls,
            Self::Switch { control } | Self::TextInput { control, .. } => {
                std::slice::from_ref(control)
            }
            Self::Note { .. } | Self::Answer { .. } | Self::Facts { .. } => &[],
        }
    }
}

impl ParentPage {
    /// Creates a settings page that leads to the `previous` and `next` ones.
    pub(super) fn new_settings(
        texts: &Localizer,
        title: String,
        rows: Vec<Row>,
        previous: Option<Menu>,
        next: Option<Menu>,
    ) -> Self {
        let footer = vec![
            Control::new(ButtonId::PreviousPage, tr!(texts, "Back")).with_link(previous),
            Control::new(ButtonId::NextPage, tr!(texts, "Next")).with_link(next),
            Control::new(ButtonId::Submit, tr!(texts, "Done"))
                .with_style(ControlStyle::Primary)
                .with_link(Menu::Closed),
        ];
        Self {
            title,
            rows,
            footer,
        }
    }

    pub fn iter_enabled_controls(&self) -> impl Iterator<Item = &Control> {
        let controls = self.rows.iter().flat_map(Row::controls).chain(&self.footer);
        controls.filter(|control| control.is_enabled)
    }
}

/// Makes `menu` a page. `describe_page` runs in every frame while it is open.
pub(super) fn add_page<SystemMarker, ObserverMarker>(
    app: &mut App,
    menu: Menu,
    describe_page: impl IntoSystem<(), ParentPage, SystemMarker>,
    handle_press: impl IntoEntityObserver<ObserverMarker> + Copy + Sync,
) {
    let spawn_page = move |mut commands: Commands| {
        commands
            .spawn((create_menu_root(menu), ParentPage::default()))
            .observe(follow_link)
            .observe(handle_press);
    };
    let update_page = describe_page.pipe(set_page).run_if(in_state(menu));
    app.add_systems(OnEnter(menu), spawn_page)
        .add_systems(Update, update_page.in_set(DescribePages));
}

fn set_page(In(description): In<ParentPage>, mut page: Single<&mut ParentPage>) {
    page.set_if_neq(description);
}

fn follow_link(press: On<MenuPressed>, page: Single<&ParentPage>, mut navigator: MenuNavigator) {
    let mut controls = page.iter_enabled_controls();
    let pressed_control = controls.find(|control| control.button == press.button);
    if let Some(menu) = pressed_control.and_then(|control| control.link) {
        navigator.open(menu);
    }
}
