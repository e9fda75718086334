//! The syntax trees of the sections for dominoes and the planner. Field and variant names are story
//! keywords.

use serde::Deserialize;

use super::ast::deserialize_required;
use super::parser::{Entries, SourceSlice};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", rename = "Dominoes")]
pub(crate) struct DominoesSyntax<'a> {
    pub theme: Option<SourceSlice<'a>>,
    pub game: Option<SourceSlice<'a>>,
    pub faces: Option<SourceSlice<'a>>,
    pub count: Option<SourceSlice<'a>>,
    pub choices: Option<SourceSlice<'a>>,
    pub paper: Option<SourceSlice<'a>>,
    pub guest: Option<SourceSlice<'a>>,
    pub signature: Option<SourceSlice<'a>>,
    #[serde(deserialize_with = "deserialize_required")]
    pub marks: Option<SourceSlice<'a>>,
    #[serde(deserialize_with = "deserialize_required")]
    pub wings: Option<SourceSlice<'a>>,
    #[serde(default)]
    pub roles: Entries<'a, Vec<SourceSlice<'a>>>,
    #[serde(default)]
    pub arrivals: Vec<SourceSlice<'a>>,
    #[serde(default)]
    pub departures: Vec<SourceSlice<'a>>,
    #[serde(default)]
    pub after: Entries<'a, CrossingsSyntax<'a>>,
    #[serde(default)]
    pub prompts: Vec<SourceSlice<'a>>,
    #[serde(default)]
    pub misfits: Vec<SourceSlice<'a>>,
    #[serde(default)]
    pub spares: Vec<SourceSlice<'a>>,
    pub plan: Option<SourceSlice<'a>>,
    pub deck: Option<DeckSyntax<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "'de: 'a", rename = "Crossings")]
pub(crate) struct CrossingsSyntax<'a> {
    pub arrivals: Vec<SourceSlice<'a>>,
    pub departures: Vec<SourceSlice<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", rename = "Deck")]
pub(crate) struct DeckSyntax<'a> {
    #[serde(deserialize_with = "deserialize_required")]
    pub game: Option<SourceSlice<'a>>,
    pub tiles: Vec<SourceSlice<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "'de: 'a", rename = "Settings")]
pub(crate) struct SettingsSyntax<'a> {
    pub choosing: Option<SourceSlice<'a>>,
    pub choices: Option<SourceSlice<'a>>,
    pub at_once: Option<SourceSlice<'a>>,
    pub whim: Option<SourceSlice<'a>>,
    pub haste: Option<SourceSlice<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", rename = "Crowd")]
pub(crate) struct CrowdSyntax<'a> {
    pub members: Vec<SourceSlice<'a>>,
    #[serde(default)]
    pub pastimes: Vec<SourceSlice<'a>>,
    pub at_once: Option<SourceSlice<'a>>,
    pub every: Option<SourceSlice<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", rename = "Event")]
pub(crate) struct EventSyntax<'a> {
    #[serde(default)]
    pub roles: Entries<'a, SourceSlice<'a>>,
    #[serde(default)]
    pub needs: Vec<SourceSlice<'a>>,
    #[serde(default)]
    pub effects: Vec<SourceSlice<'a>>,
    pub cost: Option<SourceSlice<'a>>,
    #[serde(default)]
    pub feels: Entries<'a, SourceSlice<'a>>,
    pub offer: Option<SourceSlice<'a>>,
    pub memory: Option<SourceSlice<'a>>,
    pub foiled: Option<SourceSlice<'a>>,
    pub steps: SourceSlice<'a>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub(crate) enum RoleSyntax<'a> {
    Has(SourceSlice<'a>),
    Affords(SourceSlice<'a>),
    Extra(SourceSlice<'a>),
}
