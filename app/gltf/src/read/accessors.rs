//! Decodes accessors from their buffers, with bounds checks.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};

use super::files::ExternalFiles;
use super::get_entry;
use super::schema::{Accessor, BufferRange, Gltf};
use crate::limits::COMPONENT_LIMIT;

pub struct Accessors<'a> {
    gltf: &'a Gltf,
    buffers: Vec<Cow<'a, [u8]>>,
    component_total: usize,
}

/// The encoding of a glTF `componentType`.
struct ComponentType {
    byte_size: usize,
    /// The stored value that maps to 1 in a normalised accessor.
    normalised_max: f32,
    /// An `f32` represents every index within the limits exactly.
    decode: fn(&[u8]) -> f32,
}

impl ComponentType {
    fn new(code: u32) -> Result<Self> {
        let (byte_size, normalised_max, decode): (_, _, fn(&[u8]) -> f32) = match code {
            5120 => (1, 127.0, |b| b[0].cast_signed().into()),
            5121 => (1, 255.0, |b| b[0].into()),
            5122 => (2, 32767.0, |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => (2, 65535.0, |b| u16::from_le_bytes([b[0], b[1]]).into()),
            5125 => (4, 1.0, |b| {
                u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as f32
            }),
            5126 => (4, 1.0, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]])),
            _ => bail!("unsupported `componentType` {code}; expected 5120 to 5123, 5125 or 5126"),
        };
        Ok(Self {
            byte_size,
            normalised_max,
            decode,
        })
    }
}

impl<'a> Accessors<'a> {
    pub fn new(gltf: &'a Gltf, binary_chunk: &'a [u8], files: &mut ExternalFiles) -> Result<Self> {
        let buffers = gltf.buffers.iter().map(|buffer| match &buffer.uri {
            Some(uri) => files.read_uri(uri).map(Cow::Owned),
            None => Ok(Cow::Borrowed(binary_chunk)),
        });
        Ok(Self {
            gltf,
            buffers: buffers.collect::<Result<_>>()?,
            component_total: 0,
        })
    }

    /// Returns the declared element count, so that a limit can be checked before decoding.
    pub fn get_count(&self, index: usize) -> Result<usize> {
        Ok(get_entry(&self.gltf.accessors, index, "accessor")?.count)
    }

    /// Returns the number of components per element of accessor `index`.
    pub fn get_component_count(&self, index: usize) -> Result<usize> {
        let accessor = get_entry(&self.gltf.accessors, index, "accessor")?;
        Ok(match accessor.r#type.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            name => bail!(
                "accessor {index} has type \"{name:.20}\"; expected SCALAR, VEC2, VEC3, VEC4 or MAT4"
            ),
        })
    }

    /// Counts `components` toward `COMPONENT_LIMIT`.
    pub fn reserve_components(&mut self, components: usize) -> Result<()> {
        COMPONENT_LIMIT.add_and_check(&mut self.component_total, components)
    }

    /// Returns all components of accessor `index`, in order. They are finite.
    pub fn read_components(&mut self, index: usize) -> Result<Vec<f32>> {
        let (count, component_count) = (self.get_count(index)?, self.get_component_count(index)?);
        self.reserve_components(count.saturating_mul(component_count))?;
        (self.decode_accessor(&self.gltf.accessors[index], component_count))
            .with_context(|| format!("invalid accessor {index}"))
    }

    /// Returns the elements of accessor `index`, which must have `count` elements of `N` components.
    pub fn read_elements<const N: usize>(
        &mut self,
        index: usize,
        count: usize,
    ) -> Result<Vec<[f32; N]>> {
        let actual_count = self.get_count(index)?;
        let component_count = self.get_component_count(index)?;
        ensure!(
            (actual_count, component_count) == (count, N),
            "accessor {index} has {actual_count} elements of {component_count} components; expected {count} of {N}"
        );
        Ok(self.read_components(index)?.as_chunks().0.to_vec())
    }

    pub fn buffer_lengths(&self) -> impl Iterator<Item = usize> {
        self.buffers.iter().map(|buffer| buffer.len())
    }

    pub fn get_view_bytes(&self, index: usize) -> Result<&[u8]> {
        let view = get_entry(&self.gltf.buffer_views, index, "buffer view")?;
        let buffer = get_entry(&self.buffers, view.buffer, "buffer")?;
        (buffer.get(view.byte_offset..))
            .and_then(|rest| rest.get(..view.byte_length))
            .with_context(|| {
                format!(
                    "buffer view {index} needs {} bytes at offset {}; buffer {} has {} bytes",
                    view.byte_length,
                    view.byte_offset,
                    view.buffer,
                    buffer.len()
                )
            })
    }

    fn decode_accessor(&self, accessor: &Accessor, component_count: usize) -> Result<Vec<f32>> {
        let component = ComponentType::new(accessor.component_type)?;
        let range = |buffer_view, byte_offset| BufferRange {
            buffer_view,
            byte_offset,
            component_type: accessor.component_type,
        };
        let mut components = match accessor.buffer_view {
            Some(view) => self.decode_range(
                &range(view, accessor.byte_offset),
                accessor.count,
                component_count,
            )?,
            None => vec![0.0; accessor.count * component_count],
        };
        if let Some(sparse) = &accessor.sparse {
            ensure!(
                sparse.count <= accessor.count,
                "sparse count {} exceeds the element count {}",
                sparse.count,
                accessor.count
            );
            let values = range(sparse.values.buffer_view, sparse.values.byte_offset);
            let values = self.decode_range(&values, sparse.count, component_count)?;
            let element_indices = self.decode_range(&sparse.indices, sparse.count, 1)?;
            for (element_index, value) in element_indices
                .into_iter()
                .zip(values.chunks(component_count))
            {
                let element = components
                    .chunks_mut(component_count)
                    .nth(element_index as usize);
                let element = element.with_context(|| {
                    format!(
                        "sparse index {element_index} is out of range for {} elements",
                        accessor.count
                    )
                })?;
                element.copy_from_slice(value);
            }
        }
        if let Some(index) = components.iter().position(|value| !value.is_finite()) {
            bail!("element {} is not finite", index / component_count);
        }
        if accessor.normalized {
            (components.iter_mut())
                .for_each(|value| *value = (*value / component.normalised_max).max(-1.0));
        }
        Ok(components)
    }

    fn decode_range(
        &self,
        range: &BufferRange,
        count: usize,
        component_count: usize,
    ) -> Result<Vec<f32>> {
        let component = ComponentType::new(range.component_type)?;
        let bytes = self
            .get_view_bytes(range.buffer_view)?
            .get(range.byte_offset..);
        let size = component_count * component.byte_size;
        let stride = self.gltf.buffer_views[range.buffer_view].byte_stride;
        let mut elements = bytes.unwrap_or_default().chunks(stride.max(size));
        let mut components = Vec::with_capacity(count * component_count);
        for index in 0..count {
            let element = elements.next().and_then(|bytes| bytes.get(..size));
            let element = element.with_context(|| {
                format!(
                    "element {index} of {count} extends past the end of buffer view {}",
                    range.buffer_view
                )
            })?;
            components.extend(element.chunks(component.byte_size).map(component.decode));
        }
        Ok(components)
    }
}
