// Every solid by name: what it is, when it is fitted, and where it goes.
include <parameters.scad>
include <optics.scad>
include <shapes.scad>
include <base.scad>
include <chamber.scad>
include <shaker.scad>
include <bought.scad>
include <trials.scad>
include <cardboard.scad>

/* [Hidden] */
// A folder of exported parts to read, which is much quicker than building them again.
exported = "";

// Name, kind, what it is fitted to, assembly step.
// A seal is soft, room must stay empty, and a tool needs its space only at its own step.
solids = [
    ["floor", "printed", "floor", 1],
    ["camera", "bought", "floor", 1],
    ["camera_screws", "bought", "floor", 1],
    ["camera_screwdriver", "tool", "floor", 1],
    ["pi", "bought", "floor", 2],
    ["pi_screws", "bought", "floor", 2],
    ["pi_screwdriver", "tool", "floor", 2],
    ["ribbon", "bought", "floor", 3],
    ["driver_board", "bought", "floor", 3],
    ["gpio_plugs", "bought", "floor", 3],
    ["chamber", "printed", "floor", 4],
    ["ribbon_seal", "seal", "floor", 4],
    ["chamber_screws", "bought", "floor", 4],
    ["chamber_screwdriver", "tool", "floor", 4],
    ["power_bank", "bought", "floor", 4],
    ["power_cable", "bought", "floor", 4],
    ["panel", "printed", "floor", 4],
    ["microphone_socket", "bought", "floor", 4],
    ["panel_screws", "bought", "floor", 4],
    ["panel_screwdriver", "tool", "floor", 4],
    ["hood", "printed", "hood", 5],
    ["big_button", "bought", "hood", 5],
    ["small_button", "bought", "hood", 5],
    ["beacon", "printed", "hood", 5],
    ["hatch_flap", "bought", "hood", 5],
    ["gasket", "bought", "hood", 6],
    ["pane", "bought", "hood", 6],
    ["bezel", "printed", "hood", 6],
    ["lamp_ring", "printed", "hood", 6],
    ["lamp_strip", "bought", "hood", 6],
    ["lamp_lining", "bought", "hood", 6],
    ["lamp_seal", "seal", "hood", 6],
    ["bezel_screws", "bought", "hood", 6],
    ["bezel_screwdriver", "tool", "hood", 6],
    ["hood_screws", "bought", "both", 7],
    ["hood_screwdriver", "tool", "both", 7],
    ["glides", "bought", "both", 7],
    ["power_switch", "bought", "both", 8],
    ["plate", "printed", "shaker", 8],
    ["disc", "bought", "shaker", 8],
    ["clip", "printed", "shaker", 8],
    ["cup", "printed", "shaker", 8],
    ["sleeve", "printed", "shaker", 8],
    ["room_for_usb_plug", "room", "both", 8],
    ["room_at_panel", "room", "both", 8],
    ["room_for_drips", "room", "both", 8],
    ["line_of_sight", "room", "both", 8],
];

function is_printed(name) = len([for (row = solids) if (row[0] == name && row[1] == "printed") 1]) > 0;

// A point of the face that lies on the bed, and the turn that lays it there.
upright = [0, 0, 0];
upside_down = [180, 0, 0];
function bed_face(name) =
    name == "floor" || name == "plate" ? [[0, 0, 0], upright] :
    name == "beacon" ? [[0, 0, -2], upright] :
    name == "lamp_ring" ? [[0, 0, shelf_z], upright] :
    name == "clip" ? [[0, 0, disc_top], upright] :
    name == "panel" ? [[panel_face, panel_y, panel_top / 2], [0, 90, 0]] :
    name == "hood" ? [[0, 0, deck_top], upside_down] :
    name == "chamber" ? [[0, 0, shelf_z], upside_down] :
    name == "bezel" ? [[0, 0, window_z + bezel_height], upside_down] :
    name == "cup" ? [[0, 0, cup_top], upside_down] :
    [[0, 0, cup_height], upside_down];

module on_the_bed(name) rotate(bed_face(name)[1]) translate(-bed_face(name)[0]) {
    if (name == "floor") base_floor();
    if (name == "hood") hood();
    if (name == "panel") panel();
    if (name == "beacon") beacon();
    if (name == "chamber") chamber();
    if (name == "lamp_ring") lamp_ring();
    if (name == "bezel") bezel();
    if (name == "plate") plate();
    if (name == "clip") clip();
    if (name == "cup") cup();
    if (name == "sleeve") sleeve();
}

function places(name) =
    name == "beacon" ? [for (at = beacons_at) [at.x, at.y, deck_under]] :
    name == "plate" || name == "clip" ? [[0, 0, window_z]] :
    name == "cup" || name == "sleeve" ? [[0, 0, window_z + cup_seat]] :
    [[0, 0, 0]];

module printed_in_place(name) each_at(places(name)) translate(bed_face(name)[0]) rotate(-bed_face(name)[1]) {
    if (exported == "") on_the_bed(name);
    else import(str(exported, "/", name, ".stl"), convexity = 8);
}

module in_place(name) {
    if (is_printed(name)) printed_in_place(name);
    if (name == "camera") camera();
    if (name == "pi") pi();
    if (name == "ribbon") ribbon();
    if (name == "driver_board") stripboard();
    if (name == "gpio_plugs") gpio_plugs();
    if (name == "power_switch") inline_switch();
    if (name == "microphone_socket") microphone_socket();
    if (name == "hatch_flap") hatch_flap();
    if (name == "power_bank") box(bank_at, bank);
    if (name == "power_cable") power_cable();
    if (name == "big_button") translate(big_button_at) button(big_button);
    if (name == "small_button") translate(small_button_at) button(small_button);
    if (name == "gasket") between(deck_top, pane_z) gasket_outline();
    if (name == "pane") between(pane_z, window_z) circle(d = pane_diameter);
    if (name == "disc") between(window_z + plate_ledge, window_z + disc_top) circle(disc_radius);
    if (name == "lamp_strip") lamp_strip();
    if (name == "lamp_lining") lamp_lining();
    if (name == "lamp_seal") at_lamp_wires() cube([2, 6, 9], center = true);
    if (name == "ribbon_seal")
        box([chamber_half - 2, -ribbon_slot[0] / 2 - 1, floor_thickness - 1],
            [3, ribbon_slot[0] + 2, ribbon_slot[1] + 2]);
    if (name == "glides") between(-glide[1], 0) each_at(glides_at) circle(d = glide[0]);
    if (name == "room_for_usb_plug") room_for_usb_plug();
    if (name == "room_at_panel") room_at_panel();
    if (name == "room_for_drips")
        between(floor_thickness, deck_top - big_button[3]) translate(big_button_at) circle(d = big_button[0]);
    if (name == "line_of_sight") line_of_sight();
    for (set = screw_sets) {
        if (name == str(set[0], "_screws")) screws(set[1], set[2], set[3], set[4]);
        if (name == str(set[0], "_screwdriver")) screwdriver(set[1], set[2], set[3], set[4]);
    }
}

module assert_buildable() {
    assert_sight();
    assert_lighting();
    assert_shaker();
    assert_cardboard();
    assert(ribbon_needed <= ribbon_length, str("The ribbon's route needs ", ribbon_needed, " mm"));
    assert(deck_thickness <= big_button_panel, "The deck is too thick for the big button's nut");
}
