//! Permutes a module's functions, and renumbers every reference to them.

use std::convert::Infallible;

use anyhow::{Context, Result};
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload};

use crate::function_order::order_by_similarity;

struct Permutation {
    /// The original position of each defined function, in the new order.
    order: Vec<usize>,
    /// The new index of each function, by its original index. Imports come first, and do not move.
    new_indices: Vec<u32>,
}

impl Reencode for Permutation {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, Error> {
        Ok(self.new_indices[index as usize])
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<(), Error> {
        let type_indices = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &position in &self.order {
            functions.function(type_indices[position]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for position in self.order.clone() {
            self.parse_function_body(code, bodies[position].clone())?;
        }
        Ok(())
    }
}

/// Returns the module in `bytes` with similar functions adjacent. Its behaviour is unchanged.
pub fn reorder_functions(bytes: &[u8]) -> Result<Vec<u8>> {
    let (mut import_count, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(bytes) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    import_count += usize::from(matches!(import?.ty, wasmparser::TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let order = order_by_similarity(&bodies);
    let mut new_indices = Vec::from_iter(0..(import_count + order.len()) as u32);
    for (new_position, &position) in order.iter().enumerate() {
        new_indices[import_count + position] = (import_count + new_position) as u32;
    }
    let mut module = Module::new();
    Permutation { order, new_indices }.parse_core_module(&mut module, Parser::new(0), bytes)?;
    let module = module.finish();
    wasmparser::validate(&module).context("the reordered module is invalid")?;
    Ok(module)
}
