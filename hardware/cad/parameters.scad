// The design's choices, in millimetres, and what follows from them.
// z = 0 is the floor's underside, the z axis is the lens's, and the hatch faces +x.
include <bought_dimensions.scad>

/* [Optics] */
window_diameter = 75;
lens_depth = 68;  // below the pane's top
lamp_radius = 61;  // of the white wall that the strip lights
lamp_depth = 29.8;  // of that wall's foot, below the pane's top
shield_radius = 46;  // the strip sticks round the shield's outside, facing the white wall
shield_height = 11.5;
baffle_radius = 26;  // the chamber's mouth, which hides the white wall from the lens
aim_error = 2.5;  // how far off centre the camera may look, at the window
glare_room = 3;  // how far the lamp's reflections must stay from the dice

/* [Shaker] */
cup_mouth = 71;  // inside diameter; for a bought cup, measure this and the wall
cup_wall = 6.4;  // the cup, the air round it, and the sleeve
cup_skin = 1.2;  // the plastic of the cup, and of the sleeve
bought_cup = false;  // an opaque one, which needs no air gap
cup_height = 60;
cup_play = 0.5;  // between the cup and the plate, all round
dock_play = 0.5;  // between the plate and the bezel, all round
plate_height = 21;
plate_ledge = 1.2;  // under the disc, and so the air between the disc and the pane
disc_seat = 2;  // how far the disc reaches over the ledge
clip_height = 6;

/* [Base] */
base_width = 168;
corner_radius = 30;
wall = 1.8;
floor_thickness = 3;
deck_thickness = 4;
eave = 3;
bezel_height = 10;  // above the pane

/* [Fits] */
slide_fit = 0.4;  // each side of parts that drop together
hole_fit = 0.3;  // added to a bought part's diameter

/* [Hidden] */
$fa = 5;
$fs = 0.8;
nudge = 0.01;
flare = 0.9;  // outwards for each millimetre up: a slope that prints with no support

camera_z = floor_thickness + 4;  // the board's underside
lens_z = camera_z - camera_connector.z + camera_height;
window_z = lens_z + lens_depth;
pane_z = window_z - pane_thickness;
deck_top = pane_z - gasket_thickness;
deck_under = deck_top - deck_thickness;
window_radius = window_diameter / 2;

// The shaker's heights are above the pane's top.
dish_radius = cup_mouth / 2;
cup_radius = dish_radius + cup_wall;
cup_gap = cup_wall - 2 * cup_skin;
disc_radius = dish_radius + disc_seat;
pocket_radius = disc_radius + slide_fit;
socket_radius = max(cup_radius + cup_play, pocket_radius);
foot_radius = max(pocket_radius + 1.6, socket_radius + 0.5);
disc_top = plate_ledge + disc_thickness;
cup_seat = disc_top + clip_height;
mouth_radius = socket_radius + flare * (plate_height - cup_seat - 4);
plate_radius = mouth_radius + 2.6;
well_radius = foot_radius + dock_play;
funnel_radius = well_radius + flare * (bezel_height - 1);

ring_wall = 1.6;
trough_z = window_z - lamp_depth;
shelf_z = trough_z - ring_wall;
shield_top = trough_z + shield_height;
strip_z = trough_z + 0.3;  // its lower edge
ring_radius = lamp_radius + wall;
bezel_screws = [for (a = [0:90:270]) (lamp_radius + 3.5) * [cos(a), sin(a)]];
bezel_radius = max(funnel_radius, pane_diameter / 2) + 6;

chamber_half = 17.5;
chamber_screws = [[-20, -12], [20, 13.5]];
ribbon_slot = [ribbon_width + 2, 6];

half_width = base_width / 2;
inside = half_width - wall;
hood_screws = [for (side = [[-1, 45], [-1, -49], [1, 12], [1, -49]]) [side[0] * (inside - 4.6), side[1]]];
corner = half_width - 25.3;
// The big button is not sealed, so it has the corner with nothing under it.
big_button_at = [corner, -corner];
small_button_at = [-corner, corner];
// Opposite corners: the cup never hides both.
beacons_at = [[corner, corner], [-corner, -corner]];
beacon_diameter = 14;
glides_at = [for (x = [-1, 1], y = [-1, 1]) (half_width - 18) * [x, y]];

pi_at = [40, -23, floor_thickness + 5];  // its power-socket corner; the board is turned half round
bank_at = [-60, chamber_half + 0.8, floor_thickness + bank_patch];
bank_top = bank_at.z + bank.z;
board_at = [-77, -17, floor_thickness + 3];

hatch_y = bank_at.y + 1;
hatch_width = bank.y - 12;
hatch_top = bank_top + 2;
vents_z = 44;  // the lowest point of the vents' ducts: above everything on the floor

// The panel stands on the floor, behind a notch in the hood.
panel_face = inside - slide_fit;
panel_y = -18.5;  // its middle
panel_width = 49;
panel_top = 56;
panel_lap = 3;  // how far the hood overlaps it
panel_screws = [for (side = [-1, 1]) [panel_face - 6.4, panel_y + side * (panel_width / 2 - 4)]];
socket_z = 44;
// The cable's own switch sticks to the outside of the wall, above the hatch, so that one of any shape will do.
switch_at = [half_width, 5, hatch_top + 9];

function on_pi(point) = [pi_at.x - point.x, pi_at.y - point.y];
