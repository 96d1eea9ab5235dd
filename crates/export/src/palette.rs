//! Colours for classes that colour-blind readers can tell apart.

/// Okabe and Ito's seven hues, then five of Paul Tol's.
const COLORS: [u32; 12] = [
    0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00, 0xF0E442, 0x332288, 0x999933,
    0x882255, 0x44AA99, 0x777777,
];

/// The colour of the class with this index, as `#rrggbb`. Colours repeat after twelve, so name
/// the class as well.
pub fn color(class: usize) -> String {
    tint(class, 1.0)
}

/// The class's colour mixed with white: `strength` 0 is white, and 1 is the full colour.
pub fn tint(class: usize, strength: f64) -> String {
    let [_, channels @ ..] = COLORS[class % COLORS.len()].to_be_bytes();
    let mix = |channel: u8| 255.0 - f64::from(255 - channel) * strength.clamp(0.0, 1.0);
    let [red, green, blue] = channels.map(|channel| mix(channel).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
