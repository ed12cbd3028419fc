// The cup and its base. Open this file in OpenSCAD; the sizes are in parameters.scad and bought_dimensions.scad.
include <assembly.scad>

// "assembly", a printed part as it lies on the bed, "gasket" (flat, to cut), or "facts" (echoed).
part = "assembly";
// Gives any solid in assembly.scad's list where it sits in the base instead.
placed = false;

// What the path tracer builds its scene from.
traced_sizes = [
    ["lens_z", lens_z], ["field_slope", field_slope], ["throat", throat], ["baffle_radius", baffle_radius],
    ["shelf_z", shelf_z], ["trough_z", trough_z], ["shield_inside", shield_radius - ring_wall],
    ["shield_radius", shield_radius], ["shield_top", shield_top], ["led_radius", led_radius], ["strip_z", strip_z],
    ["strip_top", strip_top], ["lamp_radius", lamp_radius - lining_thickness], ["deck_under", deck_under],
    ["deck_top", deck_top], ["window_radius", window_radius], ["pane_z", pane_z], ["window_z", window_z],
    ["pane_radius", pane_diameter / 2], ["pane_index", pane_index], ["disc_z", window_z + plate_ledge],
    ["disc_top", window_z + disc_top], ["rim_z", window_z + cup_seat], ["cup", cup_profile(0)], ["skin", cup_skin],
    ["gap", cup_gap], ["socket_radius", socket_radius], ["mouth_radius", mouth_radius],
    ["plate_top", window_z + plate_height], ["largest_die", largest_die], ["smallest_die", smallest_die],
];

assert_buildable();

if (part == "assembly") {
    for (row = solids) if (row[1] == "printed" || row[1] == "bought") in_place(row[0]);
} else if (part == "facts") {
    echo(solids = solids);
    echo(figures = concat(shaker_figures, optics_figures, [["Ribbon's route, mm", ribbon_needed]]));
    echo(template = cardboard_sizes);
    echo(traced = traced_sizes);
} else if (placed) {
    in_place(part);
} else if (part == "wall_test") {
    wall_test();
} else if (part == "fit_test") {
    fit_test();
} else if (part == "gasket") {
    gasket_outline();
} else {
    assert(is_printed(part), str("No printed part is called ", part));
    on_the_bed(part);
}
