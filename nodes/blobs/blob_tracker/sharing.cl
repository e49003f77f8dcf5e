/* Several bodies in one blob. */
#include "body.cl"
#include "pairing.cl"

/* Sightings that a body needs to share a blob. Before that it may be a piece or noise. */
#define LEAST_SIGHTINGS 5
#define SHARED_INSIDE 0.5f /* the share of its box that must lie in the blob's */

/* The area that a blob needs to account for a body, as shares. */
#define LARGEST_SHOWS 1.05f /* of its largest senior */
#define SENIORS_SHOW 0.65f  /* of its other seniors */
#define JUNIOR_SHOWS 0.15f  /* of itself */
#define SURPLUS 2.0f        /* of all of them; a larger blob is something else */

/* Standard deviations, as shares of the size of what is measured. */
#define SIDE_NOISE 0.07f
#define MEAN_NOISE 0.2f

/* Variances of a side. */
#define UNREST_NOISE 1.5f /* of the body's unrest: swinging limbs blur it, a fingertip does not */
#define UNMEASURED 1e12f

#define PUSH 0.1f /* the share of a shift into the blob that goes into the velocity */

/* The bodies in one blob, as one of them sees them. Its seniors have a better claim to the blob. */
typedef struct {
    Outline all;
    int others, seniors;
    float4 others_box;
    float others_variance; /* the sum of each one's, times its area squared */
    float senior_area, largest_senior;
} Company;

bool is_established(int sightings)
{
    return sightings >= LEAST_SIGHTINGS;
}

float area_needed(float own, float seniors, float largest)
{
    return LARGEST_SHOWS * largest + SENIORS_SHOW * (seniors - largest) + JUNIOR_SHOWS * own;
}

/* The paired blob that an unpaired track lies in, or NOBODY. One that was missing comes back only
 * in a blob that has grown by it, or any passer-by would revive it. */
int host_of_track(Scene scene, int own, bool was_missing)
{
    const Outline track = scene.outlines[own];
    int host = NOBODY;
    float most = SHARED_INSIDE;
    for (int i = scene.tracks; i < scene.count; i++) {
        const float covered = share_inside(track.box, scene.outlines[i].box);
        if (covered > most && scene.partners[i] != NOBODY)
            most = covered, host = i;
    }
    if (host == NOBODY || !was_missing)
        return host;
    const float senior = scene.outlines[scene.partners[host]].area;
    return scene.outlines[host].area > area_needed(track.area, senior, senior) ? host : NOBODY;
}

/* The less doubted comes first, then the blob's partner, then the older. */
bool is_senior(Scene scene, global const Body *bodies, int one, int other)
{
    if (bodies[one].doubt != bodies[other].doubt)
        return bodies[one].doubt < bodies[other].doubt;
    return scene.partners[other] == NOBODY && (scene.partners[one] != NOBODY || one < other);
}

Company company_of(Scene scene, global const Body *bodies, global const int *hosts, int own,
                   bool has_guests)
{
    Company company = {0};
    company.all = scene.outlines[own];
    for (int i = 0; has_guests && i < scene.tracks; i++) {
        if (hosts[i] != hosts[own] || i == own || !is_established(bodies[i].sightings))
            continue;
        const Outline other = scene.outlines[i];
        company.all = joined(company.all, other);
        company.others_box =
            company.others++ ? box_around(company.others_box, other.box) : other.box;
        company.others_variance += other.variance * squared(other.area);
        if (is_senior(scene, bodies, i, own)) {
            company.seniors++;
            company.senior_area += other.area;
            company.largest_senior = fmax(company.largest_senior, other.area);
        }
    }
    return company;
}

/* The blob's centre measures the mean of all the bodies, and each of its sides the body that is
 * outermost there. So a body in the middle mostly keeps its course. */
Body measured_in_company(Body body, Company company, Outline blob)
{
    const float4 box = box_of(body), others = company.others_box;
    const float weight = body.area + 1, total = company.all.area + 1;
    const float mean_noise = squared(MEAN_NOISE) * total + company.others_variance / squared(total);
    body = observed(body, (blob.place - company.all.place) * total / weight,
                    mean_noise * squared(total / weight));

    const float2 noise = squared(SIDE_NOISE * size_of(body)) + UNREST_NOISE * body.unrest;
    const float2 unmeasured = UNMEASURED;
    body = observed(body, blob.box.xy - box_of(body).xy,
                    select(unmeasured, noise, box.xy <= others.xy));
    return observed(body, blob.box.zw - box_of(body).zw,
                    select(unmeasured, noise, box.zw >= others.zw));
}

/* Its size stays as it was, so a blob that has lost a body is then too small for them all. */
Body seen_in_company(Body body, Company company, Outline blob)
{
    const bool is_too_large = blob.area > SURPLUS * company.all.area;
    const bool is_too_small =
        blob.area <= area_needed(body.area, company.senior_area, company.largest_senior);
    const bool is_doubted = company.seniors && (is_too_large || is_too_small);
    body.doubt = max(add_sat(body.doubt, is_doubted ? 1 : -1), 0);
    body.merged = add_sat(body.merged, 1);
    if (!is_too_large)
        body = measured_in_company(body, company, blob);
    const float2 shift = shift_into(box_of(body), blob.box);
    body.place += shift;
    body.velocity += PUSH * shift;
    return body;
}
