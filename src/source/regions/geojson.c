/* The polygons of a GeoJSON file. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory_limit.h"
#include "base/nesting.h"
#include "base/words.h"
#include "grid/polygons.h"
#include "source/regions/region_file.h"
#include "source/table/letters.h"

enum {
    MOST_MIB = 256,
    PARSED_BYTES = 12 /* that Jansson takes for each of the text, about */
};

/* ---- The text ---- */

typedef struct {
    letters source;
    size_t bytes;
    json_nesting at;
    bool has_ended;
} feed;

static size_t feed_bytes(void *buffer, size_t room, void *context)
{
    feed *self = context;
    size_t count = 0;
    for (int byte; count < room && self->at.depth <= DEEPEST_JSON &&
                   (byte = next_byte(&self->source)) != EOF;) {
        follow_nesting(&self->at, byte);
        ((char *)buffer)[count++] = (char)byte;
    }
    self->bytes += count;
    self->has_ended = count == 0;
    return count;
}

static seaheat_status refuse_text(const char *path, const feed *text, const json_error_t *fault,
                                  seaheat_error *error)
{
    if (text->source.fault) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: cannot be read: %s", path,
                    strerror(text->source.fault));
    }
    if (text->has_ended && text->at.depth > DEEPEST_JSON) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: is nested more than %d deep, as no GeoJSON is; export it again", path,
                    DEEPEST_JSON);
    }
    if (text->has_ended && text->at.depth > 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: is cut short, after %zu bytes; download or export it again", path,
                    text->bytes);
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: is neither netCDF nor JSON (line %d: %s); export the regions as GeoJSON, in "
                "UTF-8",
                path, fault->line, fault->text);
}

static seaheat_status parse_text(const char *path, json_t **root, seaheat_error *error)
{
    feed text = {0};
    json_error_t fault;
    TRY(letters_open(&text.source, path, error));
    letters_restart(&text.source);
    *root = json_load_callback(feed_bytes, &text, JSON_DECODE_INT_AS_REAL, &fault);
    letters_close(&text.source);
    return *root ? SEAHEAT_OK : refuse_text(path, &text, &fault, error);
}

/* ---- Its polygons ---- */

typedef struct {
    region_file *file;
    arena *memory;
    polygon *polygons;
    size_t count;
    size_t other_features;
} drawing;

static bool has_type(const json_t *object, const char *type)
{
    return same_name(json_string_value(json_object_get(object, "type")), type);
}

/* Files from before RFC 7946 may name theirs. EPSG numbers the geographic ones from 4000, and those
 * of Australia's latest datum 7843 and 7844. */
static seaheat_status check_projection(const drawing *self, const json_t *object,
                                       seaheat_error *error)
{
    const json_t *system = json_object_get(json_object_get(object, "crs"), "properties");
    const char *name = json_string_value(json_object_get(system, "name"));
    const char *last = name && strcasestr(name, "EPSG") ? name + strlen(name) : NULL;
    while (last && last > name && count_digits(last - 1) > 0) {
        last--;
    }
    const long code = last && *last ? strtol(last, NULL, 10) : 4326;
    if ((code >= 4000 && code < 5000) || code == 7843 || code == 7844) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: is in another projection, %s; export it in longitude and latitude (EPSG:4326)",
                self->file->names.path, name);
}

static seaheat_status refuse_shape(const drawing *self, const char *cause, seaheat_error *error)
{
    const name_list *names = &self->file->names;
    return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: the region \"%s\" %s", names->path,
                names->items[names->count - 1], cause);
}

static seaheat_status refuse_nesting(const drawing *self, seaheat_error *error)
{
    return refuse_shape(self,
                        "has coordinates that are not rings of three or more positions, each "
                        "[longitude, latitude]; check their brackets",
                        error);
}

static seaheat_status read_vertex(const drawing *self, const json_t *numbers, position *result,
                                  seaheat_error *error)
{
    const json_t *longitude = json_array_get(numbers, 0);
    const json_t *latitude = json_array_get(numbers, 1);
    if (!json_is_number(longitude) || !json_is_number(latitude)) {
        return refuse_nesting(self, error);
    }
    *result = (position){json_number_value(longitude), json_number_value(latitude)};
    const double rounding = 1e-3; /* of a pole that was projected and back */
    if (fabs(result->longitude) <= 720 && fabs(result->latitude) <= 90 + rounding) {
        return SEAHEAT_OK;
    }
    seaheat_error cause;
    error_set(&cause,
              "has the position [%.9g, %.9g], which is in another projection or has its latitude "
              "first; export it in longitude and latitude (EPSG:4326)",
              result->longitude, result->latitude);
    return refuse_shape(self, cause.message, error);
}

static seaheat_status read_ring(const drawing *self, const json_t *positions, polygon_ring *ring,
                                seaheat_error *error)
{
    const size_t count = json_array_size(positions);
    if (count < 3) {
        return refuse_nesting(self, error);
    }
    position *vertices;
    TRY(ALLOCATE(self->memory, vertices, count, error));
    for (size_t i = 0; i < count; i++) {
        TRY(read_vertex(self, json_array_get(positions, i), &vertices[i], error));
    }
    *ring = (polygon_ring){vertices, count};
    return SEAHEAT_OK;
}

static seaheat_status add_polygon(drawing *self, const json_t *listed, seaheat_error *error)
{
    const size_t count = json_array_size(listed);
    if (count == 0) {
        return json_is_array(listed) ? SEAHEAT_OK : refuse_nesting(self, error);
    }
    polygon_ring *rings;
    TRY(ALLOCATE(self->memory, rings, count, error));
    for (size_t i = 0; i < count; i++) {
        TRY(read_ring(self, json_array_get(listed, i), &rings[i], error));
    }
    const polygon added = {rings, count, (uint32_t)self->file->names.count - 1};
    return APPEND(self->memory, self->polygons, self->count, added, error);
}

/* Shapefiles have theirs in capitals. */
static seaheat_status name_region(name_list *names, const json_t *feature, seaheat_error *error)
{
    const json_t *properties = json_object_get(feature, "properties");
    for (const char *const *key = (const char *const[]){"name", "Name", "NAME", NULL}; *key;
         key++) {
        const json_t *name = json_object_get(properties, *key);
        if (json_is_number(name)) {
            return add_name(names, short_print("%.15g", json_number_value(name)).text, error);
        }
        if (json_is_string(name) && *json_string_value(name)) {
            return add_name(names, json_string_value(name), error);
        }
    }
    return add_name(names, short_print("%zu", names->count + 1).text, error);
}

/* Or a bare geometry. */
static seaheat_status add_feature(drawing *self, const json_t *feature, seaheat_error *error)
{
    const json_t *inner = json_object_get(feature, "geometry");
    const json_t *geometry = inner ? inner : feature;
    const json_t *coordinates = json_object_get(geometry, "coordinates");
    if (!has_type(geometry, "Polygon") && !has_type(geometry, "MultiPolygon")) {
        self->other_features++;
        return SEAHEAT_OK;
    }
    TRY(check_projection(self, feature, error));
    TRY(check_projection(self, geometry, error));
    TRY(name_region(&self->file->names, feature, error));
    if (has_type(geometry, "Polygon")) {
        return add_polygon(self, coordinates, error);
    }
    for (size_t i = 0; i < json_array_size(coordinates); i++) {
        TRY(add_polygon(self, json_array_get(coordinates, i), error));
    }
    return SEAHEAT_OK;
}

static seaheat_status add_features(drawing *self, const json_t *root, seaheat_error *error)
{
    const json_t *features = json_object_get(root, "features");
    TRY(check_projection(self, root, error));
    for (size_t i = 0; i < json_array_size(features); i++) {
        TRY(add_feature(self, json_array_get(features, i), error));
    }
    return features ? SEAHEAT_OK : add_feature(self, root, error);
}

/* A small file is for the job's plan to judge, which knows all that is needed. */
static seaheat_status check_size(const region_file *self, uint64_t bytes, seaheat_error *error)
{
    if (bytes > MOST_MIB * MIB) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: is past the limit of %d MiB for GeoJSON; simplify its polygons",
                    self->names.path, MOST_MIB);
    }
    seaheat_run_options run = *self->files->run;
    return bytes < MIB ? SEAHEAT_OK : fit_threads(&run, 0, PARSED_BYTES * bytes, error);
}

seaheat_status read_geojson(region_file *self, input_file *source, seaheat_error *error)
{
    const char *path = self->names.path;
    const seaheat_run_options *run = self->files->run;
    if (!grid_has_places(&self->cells->grid)) {
        return refuse_placeless(self->files, "--regions", error);
    }
    TRY(check_size(self, file_last_version(source).bytes, error));
    json_t *root;
    drawing shapes = {self, .memory = &self->zones.scratch};
    TRY(parse_text(path, &root, error));
    const seaheat_status status = add_features(&shapes, root, error);
    json_decref(root);
    TRY(status);
    if (self->names.count == 0) {
        return FAIL(
            error, SEAHEAT_ERROR_INPUT,
            "%s: has no Polygon or MultiPolygon feature; export the regions as GeoJSON with "
            "those",
            path);
    }
    if (shapes.other_features > 0) {
        tell(run, SEAHEAT_WARNING, "%s: passing over %zu %s no Polygon or MultiPolygon", path,
             shapes.other_features,
             shapes.other_features == 1 ? "feature that is" : "features that are");
    }
    return zone_polygons(&self->cells->grid, shapes.polygons, shapes.count, run, &self->zones,
                         error);
}
