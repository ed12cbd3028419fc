// The build guide's pictures.
include <assembly.scad>

picture = "cup";

// Where the eye looks, its turn, and its distance.
view =
    picture == "cup" ? [[0, 0, 75], [64, 0, 100], 800] :
    picture == "section" ? [[10, 70, 0], [0, 0, 0], 660] :
    picture == "shaker" ? [[10, 40, 0], [0, 0, 0], 480] :
    picture == "cardboard" ? [[0, 15, 0], [0, 0, 0], 860] :
    picture == "table" ? [[0, -15, 0], [0, 0, 0], 1000] :
    picture == "printing" ? [[160, 50, 10], [45, 0, 12], 1500] :
    picture == "step-1" ? [[0, 0, 10], [52, 0, 25], 560] :
    picture == "step-2" || picture == "step-3" ? [[0, 0, 15], [48, 0, 25], 560] :
    picture == "step-4" ? [[0, 0, 45], [58, 0, 65], 680] :
    picture == "step-5" ? [[0, 0, 70], [58, 0, 50], 720] :
    picture == "step-6" ? [[0, 0, 62], [64, 0, 20], 950] :
    [[0, 0, 60], [110, 0, 70], 880];
$vpt = view[0];
$vpr = view[1];
$vpd = view[2];

colours = [
    ["floor", "#a3adb9"], ["hood", "#8494a8"], ["chamber", "#4f7cac"], ["lamp_ring", "#8a6fb8"],
    ["bezel", "#d98e32"], ["beacon", "#7fdc9a"], ["cup", "#ddd5c2"], ["camera", "#1f9d55"], ["pi", "#3fae6a"],
    ["ribbon", "#e6c77a"], ["driver_board", "#b9773f"], ["power_bank", "#3aa6a6"], ["power_cable", "#d9534f"],
    ["big_button", "#e03c31"], ["small_button", "#cfd4da"], ["pane", "#a5dcf5"], ["lamp_strip", "#ffd83d"],
    ["glides", "#e9e2cf"], ["panel", "#c27ba0"], ["plate", "#2f8f83"], ["clip", "#f0a6b4"], ["disc", "#58b7e6"],
    ["sleeve", "#f3d98b"], ["lamp_lining", "#ffffff"], ["microphone_socket", "#cfd4da"], ["hatch_flap", "#55606e"],
    ["power_switch", "#e03c31"], ["wall_test", "#ddd5c2"], ["fit_test", "#a3adb9"],
];

function colour_of(name) = concat([for (row = colours) if (row[0] == name) row[1]], ["#3b3b3b"])[0];
function is_drawn(row) = row[1] == "printed" || row[1] == "bought";

module show(name, lift = 0) translate([0, 0, lift]) color(colour_of(name)) in_place(name);

module fitted_before(step, half)
    for (row = solids) if (is_drawn(row) && row[3] < step && row[2] == half) show(row[0]);

// Words that face the eye, `away` across the picture from the point that they name.
module label(words, at, away) color("black") translate(at) rotate($vpr) translate([0, 0, 250])
    linear_extrude(0.1) {
        unit = $vpd / 600;
        hull() each_at([[0, 0], away]) circle(0.2 * unit);
        circle(0.9 * unit);
        translate(away + [sign(away.x) * 2, 0])
            text(words, 4.4 * unit, "DejaVu Sans", halign = away.x < 0 ? "right" : "left", valign = "center");
    }

function at_height(point, z) = [point.x, point.y, z];

module whole() {
    for (row = solids) if (is_drawn(row)) show(row[0]);
    label("cup", [0, 0, window_z + cup_seat + cup_height], [-60, 10]);
    label("plate", [0, -plate_radius, window_z + plate_height], [-48, 18]);
    label("levantar", at_height(big_button_at, deck_top + 7), [-34, 6]);
    label("small button", at_height(small_button_at, deck_top + 6), [30, 18]);
    label("status light", at_height(beacons_at[0], deck_top + 6), [50, 0]);
    label("microphone", [panel_face, panel_y, socket_z], [-72, 0]);
    label("power", switch_at + [power_switch.x, power_switch.y / 2, power_switch.z / 2], [72, 0]);
    label("charging hatch", [half_width, 45, 20], [62, -8]);
}

module ray(points, colour) color(colour) between(4, 5)
    for (i = [1:len(points) - 1]) hull() each_at([points[i - 1], points[i]]) circle(0.25);

// Each slice needs a thickness of its own, or the preview gives them all one colour.
module slice(name, order) color(colour_of(name)) intersection() {
    rotate([-90, 0, 0]) rotate(-90) in_place(name);
    cube([400, 400, 0.2 + order / 12], center = true);
}

module dice(z) for (x = [-22, 8]) color("#c0392b") box([x, z, 0], [16, 16, 0.5]);

// From an LED, by way of the white wall, to a die.
module lamp_ray()
    ray([[led_radius, strip_z + strip_width / 2], [lamp_radius, shield_top + 1], [16, window_z]], "#e0a800");

module section() {
    drawn = [for (row = solids) if (is_drawn(row)) row[0]];
    for (i = [0:len(drawn) - 1]) slice(drawn[i], i);
    dice(window_z + disc_top);
    for (side = [-1, 1]) ray([[0, lens_z], [side * window_radius, deck_top]], "#1565c0");
    lamp_ray();
    label("cup", [dish_radius - 4, window_z + 54], [62, 8]);
    label("sleeve", [cup_radius - 4, window_z + 44], [56, 4]);
    label("plate", [plate_radius - 1, window_z + plate_height - 2], [45, 14]);
    label("disc", [-28, window_z + disc_top - 1], [-64, 40]);
    label("pane", [-40, window_z - 1.5], [-52, 26]);
    label("bezel", [54, window_z + 5], [39, 14]);
    label("drip edge", [half_width + 2, deck_top - 6], [7, 16]);
    label("white wall", [lamp_radius, shield_top + 4], [36, 4]);
    label("LED strip", [led_radius, strip_z + 3], [45.5, 3]);
    label("shield", [-shield_radius + 1, shield_top - 3], [-47, 8]);
    label("baffle", [baffle_radius + 2, shelf_z - 1], [65, -10]);
    label("vent", [-inside + 2, duct_drain_z + 8], [-12, 0]);
    label("chamber", [-18, 36], [-74, 6]);
    label("power bank", [60, 22], [33, 0]);
    label("camera", [0, lens_z - 5], [20, -24]);
    label("Pi", [-60, pi_at.z + 1], [-32, 12]);
}

// Above its dock, with the cup tipped for a peek.
module shaker() translate([0, -window_z]) {
    lift = 18;
    slice("bezel", 0);
    slice("pane", 1);
    translate([0, lift]) {
        pivot = [cup_radius, window_z + cup_seat];
        slice("plate", 2);
        slice("disc", 3);
        slice("clip", 4);
        translate(pivot) rotate(-35) translate(-pivot) { slice("cup", 5); slice("sleeve", 6); }
        dice(window_z + disc_top);
        ray([[-14, window_z + disc_top + 16], [-74, window_z + disc_top + 50]], "#1565c0");
        label("the peek", [-62, window_z + disc_top + 43], [-8, -5]);
        label("sleeve", [61, window_z + 41], [16, -4]);
        label("air", [64.5, window_z + 50], [14, 4]);
        label("cup", [44, window_z + 70], [-10, -14]);
        label("plate", [foot_radius + 1, window_z + 11], [28, 6]);
        label("clip", [-dish_radius - 1, window_z + 6], [-33, 8]);
        label("disc", [-25, window_z + 2], [-45, -4]);
    }
    label("bezel", [56, window_z + 5], [18, 8]);
    label("pane", [10, window_z - 1.5], [12, -10]);
}

module cardboard() {
    module both_sides(colour, from, size)
        color(colour) for (side = [-1, 1]) scale([side, 1]) box(from, [size.x, size.y, 0.5]);

    card = "#c49a6c";
    dish_z = deck_top + 1.2;
    bottom = deck_top - box_depth;
    lens = deck_top - box_lens_depth;
    both_sides(card, [window_radius, deck_top - 2], [40, 2]);
    both_sides(card, [75.5, bottom], [2, box_depth]);
    both_sides(card, [0, bottom - 2], [77.5, 2]);
    both_sides(card, [45, dish_z], [15, 6]);
    both_sides(colour_of("pane"), [0, deck_top], [62, 1.2]);
    both_sides(colour_of("disc"), [0, dish_z + 0.3], [44, 1]);
    both_sides(colour_of("disc"), [43, dish_z + 0.3], [1, 14]);
    both_sides("#b8b8b8", [box_lamp_radius, trough_z], [1, deck_top - 2 - trough_z]);
    both_sides("#222222", [box_baffle_radius, trough_z - 1], [box_lamp_radius + 5 - box_baffle_radius, 1]);
    both_sides("#222222", [shield_radius - 1, trough_z], [1, shield_height]);
    both_sides(colour_of("camera"), [0, bottom], [35, webcam_body - 6]);
    both_sides(colour_of("camera"), [0, bottom], [8, webcam_body]);
    slice("lamp_strip", 0);
    translate([0, dish_z + 1.3 - window_z - cup_seat]) { slice("cup", 2); slice("sleeve", 3); }
    dice(dish_z + 1.3);
    for (side = [-1, 1]) ray([[0, lens], [side * window_radius, deck_top]], "#1565c0");
    label("two white cups", [cup_radius - 4, dish_z + 45], [50, 4]);
    label("Petri dish", [43.5, dish_z + 12], [44, 20]);
    label("dock", [55, dish_z + 3], [33, 12]);
    label("clear lid", [-61, deck_top + 0.6], [-27, 14]);
    label("white wall", [box_lamp_radius + 0.5, shield_top + 6], [30, 2]);
    label("LED strip", [led_radius, strip_z + 3], [40, -4]);
    label("shield", [-shield_radius + 0.5, shield_top - 1], [-42, 4]);
    label("shelf", [-40, trough_z - 0.5], [-48, -10]);
    label(str("lens: ", box_lens_depth, " mm below"), [0, lens], [88, 14]);
    label("webcam", [-25, bottom + 15], [-63, 10]);
}

// From above: the two places where the base can live.
module table() {
    module flat(colour, layer) color(colour) between(layer, layer + 0.5) children();
    module words(line, at) flat("black", 9) translate(at) text(line, 7, "DejaVu Sans", halign = "center");
    module cup_at(at) translate(at) { flat(colour_of("plate"), 5) circle(9); flat(colour_of("sleeve"), 6) circle(7); }
    module base_at(at) translate(at) {
        flat(colour_of("hood"), 3) scale(0.18) outline();
        flat(colour_of("pane"), 4) circle(7);
        flat(colour_of("big_button"), 4) translate(0.18 * big_button_at) circle(3);
    }
    module arrow(from, to) flat("#1565c0", 7) translate(from) rotate(atan2(to.y - from.y, to.x - from.x)) {
        translate([0, -0.6]) square([norm(to - from) - 4, 1.2]);
        translate([norm(to - from) - 4, 0]) circle(4, $fn = 3);
    }
    module setting(title, note) {
        flat("#e8d9bf", 0) circle(72);
        for (a = [30:60:330]) rotate(a) flat("#9aa3ad", 0) translate([85, 0]) circle(9);
        words(title, [0, -110]);
        words(note, [0, -123]);
        children();
    }

    translate([-110, 0]) setting("The base stays in the middle", "Only the shaker is handed on") {
        base_at([0, 0]);
        flat("#3b3b3b", 3) translate([0, 32]) circle(10);
        ray([[0, 0], [0, 32]], "#3b3b3b");
        cup_at([48, -28]);
        arrow([18, -4], [40, -17]);
        arrow([36, -29], [15, -17]);
    }
    translate([110, 0]) setting("The base goes round", "Slide it on with the shaker docked") {
        base_at([0, -50]);
        cup_at([0, -50]);
        flat("#3b3b3b", 3) circle(10);
        ray([[0, 0], [0, -50]], "#3b3b3b");
        arrow([19, -47], [48, -28]);
    }
}

module printing() {
    places = [
        ["hood", [0, 170], [-115, 45]], ["floor", [0, -50], [-105, -25]], ["chamber", [165, 220], [5, 70]],
        ["lamp_ring", [170, 60], [-8, -62]], ["bezel", [170, -130], [30, -60]], ["plate", [305, 100], [58, 0]],
        ["clip", [305, -20], [50, 0]], ["cup", [275, 230], [5, 75]], ["sleeve", [370, 230], [5, 75]],
        ["panel", [300, -125], [-10, -45]], ["beacon", [365, -125], [18, -10]],
        ["wall_test", [10, -235], [-25, -10]], ["fit_test", [100, -235], [10, -30]],
    ];
    for (place = places) translate(place[1]) {
        color(colour_of(place[0])) import(str(exported, "/", place[0], ".stl"), convexity = 8);
        label(place[0], [0, 0, 5], place[2]);
    }
}

module step_1() {
    show("floor");
    show("camera", 22);
    show("camera_screws", 45);
    label("4 × M2 × 6", at_height(camera_holes[0], 54), [40, 25]);
    label("ribbon on this side", [camera_front, 0, camera_z + 22], [62, 26]);
    label("camera", [-10, -5, camera_z + 23], [-60, 35]);
    label("drains", at_height(big_button_at + [-7, 7], floor_thickness), [45, -25]);
}

module step_2() {
    fitted_before(2, "floor");
    show("pi", 18);
    show("pi_screws", 45);
    label("4 × M2.5 × 6", at_height(on_pi(pi_holes[0]), 56), [50, 40]);
    label("GPIO at the edge", at_height(on_pi([32, 52.5]), 35), [-30, -50]);
    label("USB", at_height(on_pi([80, pi_usb2_y]), 43), [-45, 35]);
}

module step_3() {
    fitted_before(4, "floor");
    label("ribbon", ribbon_route[10], [45, 35]);
    label("driver board", board_at + [10, 17, 12], [-20, 45]);
    label("jumper sockets", at_height(on_pi([20, 52.5]), 35), [35, -45]);
}

module step_4() {
    fitted_before(4, "floor");
    for (name = ["power_bank", "power_cable", "panel", "microphone_socket"]) show(name);
    show("chamber", 55);
    for (name = ["chamber_screws", "panel_screws"]) show(name, -45);
    label("chamber", [0, 45, shelf_z + 55], [35, 15]);
    label("ribbon slot: seal it", [chamber_half, 0, floor_thickness + 58], [-75, 35]);
    label("power bank", [0, 60, bank_top], [40, 25]);
    label("4 × M3 × 16, from below", at_height(panel_screws[0], -46), [-25, 0]);
    label("panel", [panel_face, panel_y + 18, 12], [50, -25]);
}

module step_5() {
    show("hood");
    for (name = ["big_button", "small_button", "beacon", "hatch_flap"]) show(name);
    label("flap", [half_width + 1, 40, 20], [25, -20]);
    label("big button", at_height(big_button_at, deck_top + 7), [-100, -40]);
    label("small button", at_height(small_button_at, deck_top + 6), [30, 20]);
    for (i = [0, 1]) label("beacon", at_height(beacons_at[i], deck_top + 10), i == 0 ? [25, 20] : [-25, 25]);
}

// The hood is cut down to its deck, to show what goes under it.
module step_6() {
    color(colour_of("hood")) intersection() {
        in_place("hood");
        between(deck_under - 6, deck_top + 1) square(2 * base_width, center = true);
    }
    layers = [
        ["bezel", "bezel", 88, [58, window_z + 3]], ["pane", "pane", 62, [40, window_z]],
        ["gasket", "gasket", 36, [58, pane_z]], ["lamp_ring", "lamp ring, strip inside", -55, [ring_radius, shield_top]],
        ["bezel_screws", "4 × M3 × 35", -112, [bezel_screws[0].x, shield_top]],
    ];
    for (layer = layers) {
        show(layer[0], layer[2]);
        label(layer[1], [layer[3][0], 0, layer[3][1] + layer[2]], [85 - layer[3][0], 8]);
    }
    for (name = ["lamp_strip", "lamp_lining"]) show(name, -55);
    label("hood (walls not drawn)", [70, 0, deck_top], [40, 8]);
}

module step_7() {
    fitted_before(7, "floor");
    translate([0, 0, 85]) fitted_before(7, "hood");
    show("hood_screws", -40);
    show("glides", -12);
    label("notch for the panel", [half_width, panel_y, 85 + 45], [95, 10]);
    label("4 × M3 × 16", at_height(hood_screws[0], -38), [50, -10]);
    label("4 glides", at_height(glides_at[0], -15), [-20, -22]);
}

if (picture == "cup") whole();
if (picture == "section") section();
if (picture == "shaker") shaker();
if (picture == "cardboard") cardboard();
if (picture == "table") table();
if (picture == "printing") printing();
if (picture == "step-1") step_1();
if (picture == "step-2") step_2();
if (picture == "step-3") step_3();
if (picture == "step-4") step_4();
if (picture == "step-5") step_5();
if (picture == "step-6") step_6();
if (picture == "step-7") step_7();
