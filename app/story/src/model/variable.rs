//! Story variables.

/// An integer variable in `min..=max`. Its initial value is `min`.
#[derive(Debug)]
pub struct Variable {
    /// The minimum value, inclusive.
    pub min: i32,
    /// The maximum value, inclusive.
    pub max: i32,
    /// The name of each value, in order. Empty for a numeric variable.
    pub value_names: Vec<String>,
}

impl Variable {
    /// Returns a boolean variable.
    pub fn flag() -> Self {
        let value_names = vec!["false".into(), "true".into()];
        Self {
            min: 0,
            max: 1,
            value_names,
        }
    }

    /// Returns a numeric variable from `min` to `max`.
    pub fn with_range(min: i32, max: i32) -> Self {
        let value_names = Vec::new();
        Self {
            min,
            max,
            value_names,
        }
    }

    /// Returns the value named `name`, if the variable has one.
    pub fn parse_value(&self, name: &str) -> Option<i32> {
        if self.value_names.is_empty() {
            name.parse().ok()
        } else {
            let position = self
                .value_names
                .iter()
                .position(|candidate| candidate == name)?;
            i32::try_from(position).ok()
        }
    }

    /// Formats `value` by its name, or else as a number.
    pub fn format_value(&self, value: i32) -> String {
        let name = usize::try_from(value)
            .ok()
            .and_then(|index| self.value_names.get(index));
        name.cloned().unwrap_or_else(|| value.to_string())
    }

    /// Returns true if the variable is boolean.
    pub fn is_flag(&self) -> bool {
        self.value_names == ["false", "true"]
    }
}
