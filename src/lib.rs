//! The addon's exports.
