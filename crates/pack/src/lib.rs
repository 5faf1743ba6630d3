//! A native plugin of workflow hooks.
