//! Whole questions, asked of projects in memory.

mod limits;
mod memory;
mod show;
mod syntax;
mod uses;
