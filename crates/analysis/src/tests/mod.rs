//! Whole questions, asked of projects in memory.

mod changes;
mod memory;
