mod assists;
mod bodies;
mod classic;
mod platforms;
mod ramps;
mod shortcut;
mod switches;
