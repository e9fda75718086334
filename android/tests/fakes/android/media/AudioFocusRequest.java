package android.media;

import android.media.AudioManager.OnAudioFocusChangeListener;

public record AudioFocusRequest(int gain, OnAudioFocusChangeListener listener) {
    public static class Builder {
        private final int gain;
        private OnAudioFocusChangeListener listener;

        public Builder(int gain) { this.gain = gain; }
        public Builder setAudioAttributes(AudioAttributes attributes) { return this; }
        public AudioFocusRequest build() { return new AudioFocusRequest(gain, listener); }

        public Builder setOnAudioFocusChangeListener(OnAudioFocusChangeListener listener) {
            this.listener = listener;
            return this;
        }
    }
}
