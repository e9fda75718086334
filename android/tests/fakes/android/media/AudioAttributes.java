package android.media;

public class AudioAttributes {
    public static final int USAGE_MEDIA = 1;

    public static class Builder {
        public Builder setUsage(int usage) { return this; }
        public AudioAttributes build() { return new AudioAttributes(); }
    }
}
