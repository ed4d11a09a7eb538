mod checking;
mod config;
mod merging;
mod outputs;

mod bundles;
