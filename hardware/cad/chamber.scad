// From the lens up: the dark chamber, the lamp ring, and the window's gasket and bezel.

throat = camera_housing / sqrt(2) + 0.6;

module chamber_foot() {
    offset(r = 2) square(2 * (chamber_half - 2), center = true);
    for (at = chamber_screws) hull() each_at([at, [at.x * 0.8, at.y]]) circle(d = 8);
}

module chamber() {
    flange_z = shelf_z - wall;
    waist_z = bank_top + 1.5;  // it may widen only above the power bank
    difference() {
        union() {
            between(floor_thickness, waist_z + 1) chamber_foot();
            hull() {
                between(waist_z, waist_z + nudge) chamber_foot();
                between(flange_z, flange_z + 1) circle(baffle_radius + 3);
            }
            between(flange_z, shelf_z) circle(shield_radius + 6);
        }
        union() {
            // The roof of this pocket hides the camera's board, which would reflect in the pane.
            between(0, lens_z - 2) square(2 * (chamber_half - 2), center = true);
            rotate_extrude() polygon([
                [0, lens_z - 3], [throat, lens_z - 3], [throat, lens_z + 5],
                [baffle_radius, shelf_z], [baffle_radius, shelf_z + 1], [0, shelf_z + 1],
            ]);
            box([0, -ribbon_slot[0] / 2, 0], [chamber_half + 1, ribbon_slot[0], floor_thickness + ribbon_slot[1]]);
            between(0, m3[4] + 1) each_at(chamber_screws) circle(d = m3[0]);
        }
    }
}

lamp_wire_angle = 160;  // towards the driver board, between two screws

module at_lamp_wires() rotate(lamp_wire_angle) translate([lamp_radius + wall / 2, 0, trough_z + 5]) children();

// A trough that lies on the chamber's flange. Its low inner wall is the shield, and carries the strip on its far side.
module lamp_ring() difference() {
    union() {
        rotate_extrude() polygon([
            [shield_radius - ring_wall, shelf_z], [ring_radius, shelf_z], [ring_radius, deck_under],
            [lamp_radius, deck_under], [lamp_radius, trough_z], [shield_radius, trough_z],
            [shield_radius, shield_top], [shield_radius - ring_wall, shield_top],
        ]);
        between(shelf_z, deck_under) difference() {
            each_at(bezel_screws) circle(d = 8);
            circle(lamp_radius + 1);
        }
    }
    union() {
        between(shelf_z - 1, deck_under + 1) each_at(bezel_screws) circle(d = m3[1]);
        at_lamp_wires() pointed_slot(4, 7, 6);
    }
}

// They reach out to the screws, and leave the deck's corners to the buttons.
module bezel_ears() for (at = bezel_screws) hull() {
    translate(at) circle(d = 9);
    translate(at / norm(at) * (bezel_radius - 4)) rotate(atan2(at.y, at.x)) square([1, 20], center = true);
}

// It reaches past the screws, to seal their holes too.
module gasket_outline() difference() {
    union() { circle(bezel_radius); bezel_ears(); }
    circle(window_radius + 2);
    each_at(bezel_screws) circle(d = m3[0]);
}

// Clamps the pane, and funnels the shaker, a bare cup or stray dice into view.
module bezel() {
    top = window_z + bezel_height;
    pocket = pane_diameter / 2 + slide_fit;
    difference() {
        union() {
            rotate_extrude() polygon([
                [pocket, pane_z], [bezel_radius, pane_z], [bezel_radius, top - 3],
                [bezel_radius - 3 * flare, top], [funnel_radius, top], [well_radius, window_z + 1],
                [well_radius, window_z], [pocket, window_z],
            ]);
            between(pane_z, top) bezel_ears();
        }
        union() {
            between(pane_z - 1, shelf_z + m3_long[4] + 1) each_at(bezel_screws) circle(d = m3[0]);
            // Drains, aimed between the screws and the corners' buttons.
            for (a = [25:90:360]) rotate(a) box([well_radius - 2, -3, pane_z - 1], [30, 6, pane_thickness + 3]);
        }
    }
}
