/* An ALSA device for the real PortAudio to find. It runs as fast as it is driven, and takes only the rates that its
 * definition lists:
 *
 *   pcm.NAME { type card  file "…"  capture { channels 6  rates [16000] }  playback { channels 2  rates [48000] } }
 *
 * Input channel n, from 0, is a tone of 1000 (n + 1) Hz. The first channel that is played goes to the file.
 */
#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>
#include <math.h>

struct card {
    snd_pcm_ioplug_t io;
    const char *path;
    FILE *played;
    long frames;
};

static int nothing(snd_pcm_ioplug_t *io) { return 0; }

static int release(snd_pcm_ioplug_t *io) {
    struct card *card = io->private_data;
    if (card->played) fclose(card->played);
    return close(io->poll_fd);
}

static snd_pcm_sframes_t position(snd_pcm_ioplug_t *io) {
    return io->appl_ptr + (io->stream == SND_PCM_STREAM_CAPTURE ? io->period_size : 0);
}

static snd_pcm_sframes_t move(snd_pcm_ioplug_t *io, const snd_pcm_channel_area_t *areas, snd_pcm_uframes_t offset,
                              snd_pcm_uframes_t count) {
    struct card *card = io->private_data;
    short *frame = (short *)areas->addr + offset * io->channels;
    if (io->stream == SND_PCM_STREAM_PLAYBACK && !card->played) card->played = fopen(card->path, "ab");
    for (snd_pcm_uframes_t done = 0; done < count; done++, card->frames++, frame += io->channels) {
        if (card->played) fwrite(frame, sizeof *frame, 1, card->played);
        else for (unsigned n = 0; n < io->channels; n++)
            frame[n] = 8000 * sin(2 * M_PI * 1000 * (n + 1) * card->frames / io->rate);
    }
    return count;
}

static const snd_pcm_ioplug_callback_t methods = {
    .start = nothing, .stop = nothing, .pointer = position, .transfer = move, .close = release};

SND_PCM_PLUGIN_DEFINE_FUNC(card) {
    int records = stream == SND_PCM_STREAM_CAPTURE;
    snd_config_t *side, *setting;
    snd_config_iterator_t each, next;
    unsigned rates[8], count = 0, interleaved = SND_PCM_ACCESS_RW_INTERLEAVED, shorts = SND_PCM_FORMAT_S16;
    long channels, rate;
    if (snd_config_search(conf, records ? "capture" : "playback", &side) < 0) return -ENOENT;
    snd_config_search(side, "channels", &setting);
    snd_config_get_integer(setting, &channels);
    snd_config_search(side, "rates", &setting);
    snd_config_for_each(each, next, setting) {
        snd_config_get_integer(snd_config_iterator_entry(each), &rate);
        rates[count++] = rate;
    }

    struct card *card = calloc(1, sizeof *card);
    snd_config_search(conf, "file", &setting);
    snd_config_get_string(setting, &card->path);
    card->path = strdup(card->path);
    snd_pcm_ioplug_t *io = &card->io;
    io->version = SND_PCM_IOPLUG_VERSION;
    io->name = "card";
    io->flags = SND_PCM_IOPLUG_FLAG_BOUNDARY_WA;
    io->callback = &methods;
    io->private_data = card;
    io->poll_fd = open("/dev/zero", O_RDWR); /* always ready */
    io->poll_events = records ? POLLIN : POLLOUT;
    int failure = snd_pcm_ioplug_create(io, name, stream, mode);
    if (failure) return failure;
    snd_pcm_ioplug_set_param_list(io, SND_PCM_IOPLUG_HW_RATE, count, rates);
    snd_pcm_ioplug_set_param_list(io, SND_PCM_IOPLUG_HW_FORMAT, 1, &shorts);
    snd_pcm_ioplug_set_param_list(io, SND_PCM_IOPLUG_HW_ACCESS, 1, &interleaved);
    snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_CHANNELS, channels, channels);
    snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_PERIODS, 2, 32);
    snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_PERIOD_BYTES, 128, 65536);
    *pcmp = io->pcm;
    return 0;
}
SND_PCM_PLUGIN_SYMBOL(card);
