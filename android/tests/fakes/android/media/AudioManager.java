package android.media;

import java.util.ArrayDeque;
import java.util.Deque;

/** Models Android's focus stack, whose first request holds the focus. */
public class AudioManager {
    public static final int STREAM_MUSIC = 3, MODE_RINGTONE = 1, MODE_IN_CALL = 2;
    public static final int AUDIOFOCUS_GAIN = 1, AUDIOFOCUS_GAIN_TRANSIENT = 2;
    public static final int AUDIOFOCUS_LOSS = -1, AUDIOFOCUS_LOSS_TRANSIENT = -2;
    public static final int AUDIOFOCUS_REQUEST_FAILED = 0, AUDIOFOCUS_REQUEST_GRANTED = 1;

    public interface OnAudioFocusChangeListener {
        void onAudioFocusChange(int change);
    }

    public final Deque<AudioFocusRequest> focusStack = new ArrayDeque<>();
    /** True while a call makes every request fail. */
    public boolean isFocusLocked;

    public int getMode() { return 0; }

    public int requestAudioFocus(AudioFocusRequest request) {
        if (isFocusLocked) {
            return AUDIOFOCUS_REQUEST_FAILED;
        }
        focusStack.remove(request);
        boolean isPermanent = request.gain() == AUDIOFOCUS_GAIN;
        for (AudioFocusRequest loser : focusStack.toArray(AudioFocusRequest[]::new)) {
            loser.listener().onAudioFocusChange(isPermanent ? AUDIOFOCUS_LOSS : AUDIOFOCUS_LOSS_TRANSIENT);
        }
        if (isPermanent) {
            focusStack.clear();
        }
        focusStack.push(request);
        return AUDIOFOCUS_REQUEST_GRANTED;
    }

    public int abandonAudioFocusRequest(AudioFocusRequest request) {
        boolean wasHolder = focusStack.peek() == request;
        focusStack.remove(request);
        if (wasHolder && !focusStack.isEmpty()) {
            focusStack.peek().listener().onAudioFocusChange(AUDIOFOCUS_GAIN);
        }
        return AUDIOFOCUS_REQUEST_GRANTED;
    }
}
