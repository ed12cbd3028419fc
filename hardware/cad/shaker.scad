// What a player picks up: the plate, its clear disc, the clip that holds the disc in, and the cup in its sleeve.
// The plate and the clip have z = 0 on the pane's top; the cup and the sleeve have it at their rim.

clip_bead = 0.9;  // reaches this far past the disc's edge, into the plate's groove
clip_gap = 5;
bead_z = disc_top + clip_height / 2;
cup_top = cup_height - cup_wall + cup_skin;
// These hide the pips when the light is traced (tests/benchmarks/glow.py). Trace it again before going below them.
least_skin = 1.2;
least_gap = 4;

// The slope from its foot finds the bezel's funnel. The waist above leaves room for fingertips under the rim.
module plate() {
    waist = foot_radius + 2.5;
    groove = disc_radius + clip_bead + 0.1;
    rotate_extrude() polygon([
        [dish_radius, 0], [foot_radius - 0.5, 0], [foot_radius, 0.6], [foot_radius, 1.2], [waist, 1.2 + 2.5 / flare],
        [waist, plate_height - 3 - (plate_radius - waist) / flare], [plate_radius, plate_height - 3],
        [plate_radius, plate_height - 0.4], [plate_radius - 0.4, plate_height], [mouth_radius + 0.8, plate_height],
        [mouth_radius, plate_height - 3], [socket_radius, cup_seat + 0.5], [socket_radius, cup_seat],
        [pocket_radius, cup_seat], [pocket_radius, bead_z + 1], [groove, bead_z + 0.3], [groove, bead_z - 0.3],
        [pocket_radius, bead_z - 1], [pocket_radius, plate_ledge], [dish_radius, plate_ledge],
    ]);
}

// A split ring that springs into the plate's groove. It is also the wall that keeps the dice in during a peek,
// and the cup stands on it, so shaking cannot work it loose.
module clip() {
    gap_angle = 2 * asin(clip_gap / cup_mouth);
    rotate(gap_angle / 2) rotate_extrude(angle = 360 - gap_angle) polygon([
        [dish_radius, disc_top], [disc_radius, disc_top], [disc_radius, bead_z - 1.3],
        [disc_radius + clip_bead, bead_z - 0.3], [disc_radius + clip_bead, bead_z + 0.3], [disc_radius, bead_z + 1.3],
        [disc_radius, cup_seat], [dish_radius + cup_play, cup_seat], [dish_radius, cup_seat - 1],
    ]);
}

// The line that the cup and its sleeve follow, `out` from the cup's inside, from the rim to the axis.
function cup_profile(out) = let (end = dish_radius - 5, roof = cup_height - cup_wall) [
    [dish_radius + out, 0], [end + out, roof - 4 + 0.4 * out], [end - 3.6 + 0.4 * out, roof + out], [0, roof + out],
];

module cup_layer(from, to) rotate_extrude() polygon(concat(cup_profile(from), [for (i = [3:-1:0]) cup_profile(to)[i]]));

// The cup and its sleeve are both white, and glow. The cup blurs a die that leans on it, and the air spreads what is left.
// The collar at the rim keeps them apart, with room for glue. Smooth inside: a rib could cock a die.
module cup() {
    collar = cup_skin + cup_gap - 0.15;
    function at(out, z) = let (side = cup_profile(out)) side[0] + (side[1] - side[0]) * z / side[1].y;
    cup_layer(0, cup_skin);
    rotate_extrude() polygon([
        at(cup_skin / 2, 0), at(collar, 0), at(collar, 2), at(cup_skin / 2, 2 + (collar + 0.5) / flare),
    ]);
}

module sleeve() cup_layer(cup_wall - cup_skin, cup_wall);

lead_in = funnel_radius - (foot_radius - 0.5);
finger_room = plate_height - bezel_height;

module assert_shaker() {
    assert(bought_cup || cup_skin >= least_skin, "Pips could show through so thin a wall: raise cup_skin");
    assert(bought_cup || cup_gap >= least_gap - nudge, "Pips could show across so narrow a gap: raise cup_wall");
    // Two squares in a circle, at the worst turned corner to corner.
    assert(cup_mouth >= 2 * sqrt(2) * largest_die, "Two dice may not lie flat in the cup: raise cup_mouth");
    assert(cup_height - cup_wall + clip_height >= 1.5 * sqrt(3) * largest_die,
           "The dice have no room to tumble: raise cup_height");
    assert(2 * plate_radius <= 105 && cup_seat + cup_height <= 75,
           "The shaker is too large for one hand: lower cup_height or plate_height");
    assert(finger_room >= fingertip, "Fingers cannot take the plate's rim: raise plate_height or lower bezel_height");
    assert(lead_in >= 8, "The plate is hard to dock: raise bezel_height");
    assert(pane_diameter / 2 >= max(window_radius, well_radius) + 3,
           "The pane has under 3 mm of seat: raise pane_diameter or lower cup_wall");
}

shaker_figures = [
    ["Each of the cup's two walls, mm", cup_skin],
    ["Air between them, mm", cup_gap],
    ["Shaker's width, mm", 2 * plate_radius],
    ["Shaker's height, mm", cup_seat + cup_height],
    ["Plate's rim above the bezel, mm", finger_room],
    ["Lead-in: how far off centre the plate still slides home, mm", lead_in],
];
