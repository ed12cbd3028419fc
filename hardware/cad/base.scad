// The two halves of the base. The floor carries the electronics and the panel; the hood drops over it.

module post(screw, top) between(floor_thickness - nudge, top) difference() {
    circle(d = screw[0] + 3.2);
    circle(d = screw[0]);
}

module floor_plate() {
    pi_screws = [for (hole = pi_holes) on_pi(hole)];
    between(0, floor_thickness) difference() {
        outline(-wall - slide_fit);
        each_at(concat(hood_screws, chamber_screws, panel_screws)) circle(d = m3[1]);
        // Air comes in under the Pi; whatever gets past the big button goes out.
        for (x = [-12:7:30]) translate([x, pi_at.y - pi_board.y / 2]) square([3, 38], center = true);
        // The buzzer's sound leaves downwards, away from the microphone.
        for (x = [18:6:30]) translate([board_at.x + x, board_at.y + driver_board.y / 2]) square([3, 28], center = true);
        for (at = [[-7, 7], [6, 11], [-11, -6]]) translate(big_button_at + at) circle(d = 7);
    }
    each_at(camera_holes) post(m2, camera_z);
    each_at(pi_screws) post(m25, pi_at.z);
    // Rails keep the driver board off a wet floor.
    for (x = [4, driver_board.x - 14])
        box([board_at.x + x, board_at.y, floor_thickness - nudge],
            [10, driver_board.y, board_at.z - floor_thickness + nudge]);
    // Takes the push of a plug going into the power bank.
    box([bank_at.x - slide_fit - 3, bank_at.y + 10, floor_thickness - nudge], [3, bank.y - 26, 12]);
}

module base_floor() difference() {
    floor_plate();
    // Blind, so that no light comes up beside the camera's screws.
    each_at(camera_holes) between(1, floor_thickness + 1) circle(d = m2[0]);
}

// The drip edge: its outer corner is its lowest point, so a spill falls clear of the vents, the hatch and the panel.
module drip_edge() difference() {
    hull() {
        outline_at(deck_top - nudge, 0);
        between(deck_top - eave - 5, deck_top - eave - 0.5) outline(eave);
    }
    hull() {
        outline_at(deck_top - eave - 5 - nudge, eave - 0.8);
        outline_at(deck_top - eave - 3, -0.2);
    }
    between(0, deck_under + 1) outline(-wall / 2);
}

module hood_boss(at) {
    top = floor_thickness + m3[4];
    module root() translate([sign(at.x) * (inside + 1), at.y]) square([1, 8.4], center = true);
    hull() {
        between(floor_thickness, top) translate(at) circle(d = 8.4);
        between(floor_thickness, top + 12) root();
    }
}

// The walls without the hatch, each turned to face +x.
module at_vents() for (a = [90, 180, 270]) rotate(a) children();

vent_half_width = 36;
duct_depth = 5.2;

// A solid drawn as its section through the wall, `half` of its width to each side.
module along_wall(half, section) rotate([90, 0, 0]) linear_extrude(2 * half, center = true) polygon(section);

// A vent is a duct behind the wall. Its inner slots are above its outer ones, so a splash finds no straight way in,
// and its sloping bottom drains outwards.
module duct() along_wall(vent_half_width + 1.6, [
    [inside + 1, vents_z], [inside + 1, deck_under + 1], [inside - duct_depth, deck_under + 1],
    [inside - duct_depth, vents_z + (duct_depth + 1) / flare],
]);

duct_drain_z = vents_z + 3.6;

module duct_air() {
    back = inside - duct_depth + 1.2;
    along_wall(vent_half_width, [
        [inside, duct_drain_z], [inside, deck_under], [back, deck_under], [back, duct_drain_z + (inside - back) / flare],
    ]);
    for (y = [-32:8:32]) {
        translate([inside + wall - 0.1, y, duct_drain_z + 6]) pointed_slot(4, 14, 2 * wall);
        translate([back - 0.6, y, deck_under - 8]) pointed_slot(4, 14, 2);
    }
}

module hatch() box([bank_at.x + bank.x, hatch_y, -2], [half_width, hatch_width, hatch_top + 2]);

module panel_notch() box([inside - 1, panel_y - panel_width / 2 + panel_lap, -2],
                         [2 * wall, panel_width - 2 * panel_lap, panel_top - panel_lap + 2]);

// Children are drawn as seen from outside, centred on the panel at this height, with z pointing out of its face.
module on_panel(z) translate([panel_face, panel_y, z]) rotate([90, 0, 90]) children();

// Carries the microphone's socket. It prints face down, so its holes need no bridges.
module panel() difference() {
    union() {
        on_panel(0) between(-wall, 0) difference() {
            translate([-panel_width / 2, floor_thickness]) square([panel_width, panel_top - floor_thickness]);
            translate([0, socket_z]) {
                square(usb_socket[0], center = true);
                for (side = [-1, 1]) translate([side * usb_socket[3] / 2, 0]) circle(d = m3[1]);
            }
        }
        for (at = panel_screws) hull() {
            box([at.x - 4, at.y - 4, floor_thickness], [panel_face - at.x + 3, 8, m3[4]]);
            box([panel_face - 2, at.y - 4, floor_thickness], [1, 8, socket_z - 10]);
        }
    }
    // Pointed, because they lie on their sides as it prints.
    between(0, m3[4] + 1) each_at(panel_screws) hull() {
        circle(d = m3[0]);
        translate([-0.8 * m3[0], 0]) square(nudge, center = true);
    }
}

module hood() difference() {
    union() {
        // The walls hang below the floor, so that nothing runs into the seam.
        between(-1, deck_under + nudge) difference() { outline(); outline(-wall); }
        between(deck_under, deck_top - 1) outline();
        drip_edge();
        at_vents() duct();
        for (at = hood_screws) hood_boss(at);
    }
    union() {
        // Flared, so that the deck does not shade a die at the rim.
        rotate_extrude() polygon([
            [0, deck_under - nudge], [window_radius + 2 * deck_thickness, deck_under - nudge],
            [window_radius, deck_top - 0.6], [window_radius, deck_top + 1], [0, deck_top + 1],
        ]);
        between(deck_under - 1, deck_top + 1) {
            translate(big_button_at) circle(d = big_button[0] + hole_fit);
            translate(small_button_at) circle(d = small_button[0] + hole_fit);
            each_at(beacons_at) circle(d = beacon_diameter + hole_fit);
            each_at(bezel_screws) circle(d = m3[1]);
        }
        between(0, m3[4] + 1) each_at(hood_screws) circle(d = m3[0]);
        at_vents() duct_air();
        hatch();
        panel_notch();
    }
}

// The status light's dome, pushed up through the deck. z = 0 is the deck's underside.
module beacon() {
    radius = beacon_diameter / 2;
    bore = (led_diameter + hole_fit) / 2;
    shoulder = deck_thickness + 7;
    rotate_extrude() polygon(concat(
        [[bore, -2], [radius + 3, -2], [radius + 3, 0], [radius, 0]],
        [for (a = [0:15:90]) [radius * cos(a), shoulder + radius * sin(a)]],
        [[0, 7 + 1.2 * bore], [bore, 7]]
    ));
}
