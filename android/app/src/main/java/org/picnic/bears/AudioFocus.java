package org.picnic.bears;

import android.media.AudioAttributes;
import android.media.AudioFocusRequest;
import android.media.AudioManager;

/**
 * Holds the audio focus while a story plays, so that other apps stop their sound. Only {@link
 * #isInterrupted} may be called off the UI thread.
 */
final class AudioFocus {
    private final AudioManager audioManager;
    private final AudioFocusRequest request;
    private boolean isPlaying;
    private volatile boolean isInterrupted;

    AudioFocus(AudioManager audioManager) {
        this.audioManager = audioManager;
        // AAudio's default usage. For content other than speech, Android does any ducking itself.
        AudioAttributes attributes =
                new AudioAttributes.Builder().setUsage(AudioAttributes.USAGE_MEDIA).build();
        request = new AudioFocusRequest.Builder(AudioManager.AUDIOFOCUS_GAIN)
                .setAudioAttributes(attributes)
                .setOnAudioFocusChangeListener(this::handleFocusChange)
                .build();
    }

    /** Returns true while another app, such as an alarm, holds the focus temporarily. */
    boolean isInterrupted() {
        return isInterrupted;
    }

    void setPlaying(boolean isPlaying) {
        this.isPlaying = isPlaying;
        if (isPlaying) {
            // A refusal, as during a video call, is ignored: no event would follow to resume on.
            audioManager.requestAudioFocus(request);
            isInterrupted = false;
        } else if (!isInterrupted) {
            // During an interruption the request stays registered, or its end would not be reported.
            audioManager.abandonAudioFocusRequest(request);
        }
    }

    /** Ends any interruption without waiting for the other app. */
    void clearInterruption() {
        if (isInterrupted) {
            isInterrupted = false;
            setPlaying(isPlaying);
        }
    }

    private void handleFocusChange(int change) {
        // No event follows a permanent loss, so pausing for one would never end.
        isInterrupted = change == AudioManager.AUDIOFOCUS_LOSS_TRANSIENT;
        if (!isPlaying) {
            setPlaying(false);
        }
    }
}
