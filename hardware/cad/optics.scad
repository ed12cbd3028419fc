// What the camera sees, and what the players do not. The lens is taken to be a point at its own tip.

// Refraction makes what lies behind acrylic look nearer than it is.
pane_distance = lens_depth - pane_thickness * (1 - 1 / pane_index);  // to the pane's top
disc_distance = pane_distance + plate_ledge + disc_thickness / pane_index;  // to the dice in the shaker
// Focusing this close moves the lens away from the sensor, which narrows the field.
field_slope = tan(camera_field / 2) * (1 - camera_focal_length / pane_distance);
aperture_distance = deck_top - lens_z;
field_margin = aperture_distance * field_slope - window_radius;

function sight_radius(z) = window_radius * (z - lens_z) / aperture_distance;
seen_radius = window_radius * pane_distance / aperture_distance;  // on the pane's top
// The furthest that a die can lie from the middle, in the docked shaker and under a bare cup.
docked_reach = dish_radius + dock_play;
bare_reach = well_radius - cup_wall;

// Focused on the shaker, the lens blurs dice that lie on the pane.
pixel = 2 * field_slope * pane_distance / camera_pixels;
bare_blur = camera_focal_length / camera_f_number * (disc_distance - pane_distance) / disc_distance / pixel;

// Four faces mirror the white wall. Of each sheet's two, the top one puts the wall's foot nearest the middle.
// This is where that lies on the pane's top, for a face at this distance from the lens.
function glare_radius(face) = (lamp_radius - lining_thickness) * pane_distance / (2 * face - (trough_z - lens_z));
pane_glare_margin = glare_radius(pane_distance) - seen_radius;
disc_glare_margin = glare_radius(disc_distance) - docked_reach;

// The steepest line from the strip to the window runs straight inwards, from its top edge to the window's near edge.
strip_top = strip_z + strip_width;
led_radius = shield_radius + strip_thickness;
shield_margin = shield_top - strip_top - (deck_top - strip_top) * strip_thickness / (led_radius - window_radius);
// How much of the white wall's height the middle of the window sees over the shield.
lit_band = (pane_z - shield_top) * lamp_radius / (shield_radius - ring_wall) - (pane_z - deck_under);

// How far out the lens sees past the baffle, level with the white wall's top.
baffle_reach = baffle_radius * (deck_under - lens_z) / (shelf_z - lens_z);

module assert_sight() {
    assert(pane_distance >= camera_nearest_focus,
           str("The dice are ", pane_distance, " mm from the lens, nearer than it can focus: raise lens_depth"));
    assert(field_margin >= aim_error,
           str("The camera does not see the whole window (margin ", field_margin, " mm): raise lens_depth"));
    assert(baffle_radius >= sight_radius(shelf_z) + aim_error,
           "The baffle hides the window's edge: raise baffle_radius");
    assert(docked_reach <= window_radius, "A die could rest outside the window: lower cup_mouth or dock_play");
    assert(bare_reach <= seen_radius,
           "Under a bare cup, a die could rest out of sight: lower cup_mouth or raise cup_wall");
    assert(bare_blur <= 1, "One focus does not serve both the shaker and the pane: lower plate_ledge or disc_thickness");
}

module assert_lighting() {
    assert(pane_glare_margin >= glare_room,
           str("The lamp's reflection clears the window by only ", pane_glare_margin,
               " mm: raise lamp_radius or lower lamp_depth"));
    assert(disc_glare_margin >= glare_room,
           str("The lamp's reflection clears the shaker's dice by only ", disc_glare_margin,
               " mm: lower plate_ledge or disc_thickness"));
    assert(led_radius > window_radius && shield_margin >= 0,
           "The LEDs can be seen through the window: raise shield_height or shield_radius");
    assert(lit_band >= 10, "The shield shades the middle of the window: lower shield_height or raise lamp_depth");
    assert(lamp_radius - led_radius >= 6, "The strip is too near the white wall to light it: lower shield_radius");
    assert(baffle_reach < lamp_radius - aim_error, "The lamp shines into the lens: lower baffle_radius");
}

optics_figures = [
    ["Focus distance to the shaker's dice, mm", disc_distance],
    ["The same in dioptres", 1000 / disc_distance],
    ["Focus distance to the pane's top, mm", pane_distance],
    ["Blur of dice on the bare pane, pixels", bare_blur],
    ["Field beyond the window's edge, mm", field_margin],
    ["Lamp's reflection in the pane, beyond the window's edge, mm", pane_glare_margin],
    ["Lamp's reflection in the disc, beyond the furthest die, mm", disc_glare_margin],
    ["Shield above the steepest line from an LED to the window, mm", shield_margin],
    ["White wall that lights the window's middle, mm high", lit_band],
];
