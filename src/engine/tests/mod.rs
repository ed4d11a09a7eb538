mod assists;

mod classic;
mod mechanisms;
mod modelled;
mod platforms;
mod ramps;
mod reference;
mod registry;
mod shortcut;
mod switches;
