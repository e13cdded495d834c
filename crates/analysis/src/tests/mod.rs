//! Whole questions, asked of projects in memory.

mod changes;
mod limits;
mod memory;
mod show;
mod uses;
