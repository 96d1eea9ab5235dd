//! Where each node of a tree goes. Parents come before children, so two sweeps do it.

use clearcut_model::Diagram;

/// A size or a position, in pixels.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    /// The root on top, each parent centred over its children.
    Upright,
    /// The root at the top left, each parent level with its first child, like an outline.
    Sideways,
}

impl Direction {
    /// Turns (x, y) into (across the levels, along them), and back.
    fn turn(self, Point { x, y }: Point) -> Point {
        match self {
            Self::Upright => Point { x, y },
            Self::Sideways => Point { x: y, y: x },
        }
    }

    /// The space between neighbours (x) and between levels (y).
    pub(super) fn gaps(self) -> Point {
        match self {
            Self::Upright => Point { x: 16.0, y: 40.0 },
            Self::Sideways => Point { x: 8.0, y: 32.0 },
        }
    }
}

pub(super) struct Layout {
    pub(super) direction: Direction,
    /// Each node's top left corner.
    pub(super) corners: Vec<Point>,
    pub(super) size: Point,
}

impl Layout {
    pub(super) fn new(direction: Direction, diagram: &Diagram, sizes: &[Point]) -> Self {
        let sizes: Vec<Point> = sizes.iter().map(|&size| direction.turn(size)).collect();
        let (across, breadth) = spread(direction, diagram, &sizes);
        let (along, depth) = stack(direction, diagram, &sizes);
        let corner = |(x, y)| direction.turn(Point { x, y });
        Self {
            direction,
            corners: across.into_iter().zip(along).map(corner).collect(),
            size: direction.turn(Point {
                x: breadth,
                y: depth,
            }),
        }
    }
}

/// Gives each subtree a strip of its own. Returns where each node starts, and the whole breadth.
fn spread(direction: Direction, diagram: &Diagram, sizes: &[Point]) -> (Vec<f64>, f64) {
    let children = diagram.children();
    let gap = direction.gaps().x;
    // A strip's offset is from its parent's strip; a node's inset is from its own strip.
    let [mut strips, mut offsets, mut insets] = [(); 3].map(|()| vec![0.0_f64; sizes.len()]);
    for (node, children) in children.iter().enumerate().rev() {
        let mut end = -gap;
        for &child in children {
            offsets[child] = end + gap;
            end = offsets[child] + strips[child];
        }
        let centre = |child: usize| offsets[child] + insets[child] + sizes[child].x / 2.0;
        let wanted = match (direction, children.first().zip(children.last())) {
            (Direction::Upright, Some((&first, &last))) => {
                (centre(first) + centre(last) - sizes[node].x) / 2.0
            }
            _ => 0.0,
        };
        let overhang = (-wanted).max(0.0);
        for &child in children {
            offsets[child] += overhang;
        }
        insets[node] = wanted + overhang;
        strips[node] = (end + overhang).max(insets[node] + sizes[node].x);
    }
    for (index, node) in diagram.nodes().iter().enumerate() {
        offsets[index] += node.parent().map_or(0.0, |parent| offsets[parent]);
    }
    let starts = offsets
        .iter()
        .zip(insets)
        .map(|(strip, inset)| strip + inset);
    (starts.collect(), strips[0])
}

/// Puts each node just past its parent. Returns where each node starts, and the whole depth.
fn stack(direction: Direction, diagram: &Diagram, sizes: &[Point]) -> (Vec<f64>, f64) {
    let mut starts = vec![0.0; sizes.len()];
    let mut depth = 0.0_f64;
    for (index, node) in diagram.nodes().iter().enumerate() {
        if let Some(parent) = node.parent() {
            starts[index] = starts[parent] + sizes[parent].y + direction.gaps().y;
        }
        depth = depth.max(starts[index] + sizes[index].y);
    }
    (starts, depth)
}
