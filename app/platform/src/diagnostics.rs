//! Technical facts that a parent can pass on with a bug report.

use std::fmt;

/// The facts about one subsystem, as names and values. None may identify a person or a device.
#[derive(Clone, Debug)]
pub struct DiagnosticsSection {
    /// The subsystem's name.
    pub title: &'static str,
    /// Each fact's name and value.
    pub facts: Vec<(&'static str, String)>,
}

impl DiagnosticsSection {
    /// Creates a section that has no facts.
    pub fn new(title: &'static str) -> Self {
        let facts = Vec::new();
        Self { title, facts }
    }

    /// Appends the fact `name`.
    pub fn add_fact(&mut self, name: &'static str, value: impl ToString) {
        self.facts.push((name, value.to_string()));
    }
}

impl fmt::Display for DiagnosticsSection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{}", self.title)?;
        (self.facts.iter()).try_for_each(|(name, value)| writeln!(formatter, "  {name}: {value}"))
    }
}

/// Shows `sections` in the page's diagnostics dialog, which adds the browser's own facts.
#[cfg(target_arch = "wasm32")]
pub fn show_diagnostics_dialog(sections: &[DiagnosticsSection]) {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    extern "C" {
        /// `fields` has a section title, a name and a value for each fact.
        #[wasm_bindgen(js_name = picnicShowDiagnostics)]
        fn show_dialog(fields: Vec<String>);
    }

    let fields = sections.iter().flat_map(|section| {
        let facts = section.facts.iter();
        facts.flat_map(|(name, value)| [section.title, name, value].map(str::to_owned))
    });
    show_dialog(fields.collect());
}
