package org.picnic.bears;

import android.media.AudioFocusRequest;
import android.media.AudioManager;
import android.os.Build;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Runs PicnicActivity on the classes in fakes/. Each method whose name starts with "test" is a test. */
final class PicnicActivityTest {
    private final PicnicActivity activity = new PicnicActivity();
    private final AudioManager audioManager = activity.getSystemService(AudioManager.class);
    private final List<Integer> podcastEvents = new ArrayList<>();
    private final AudioFocusRequest podcast =
            new AudioFocusRequest(AudioManager.AUDIOFOCUS_GAIN, podcastEvents::add);
    private final AudioFocusRequest alarm =
            new AudioFocusRequest(AudioManager.AUDIOFOCUS_GAIN_TRANSIENT, change -> {});
    private boolean isStarted;
    private boolean isActive;

    public static void main(String[] arguments) throws ReflectiveOperationException {
        for (Method method : PicnicActivityTest.class.getDeclaredMethods()) {
            if (!method.getName().startsWith("test")) {
                continue;
            }
            for (int apiLevel : new int[] {26, 33, 35, 36}) {
                System.out.println(method.getName() + " on API " + apiLevel);
                method.invoke(new PicnicActivityTest(apiLevel));
            }
        }
    }

    private PicnicActivityTest(int apiLevel) {
        Build.VERSION.SDK_INT = apiLevel;
        activity.onCreate(null);
        activity.onResume();
        activity.onWindowFocusChanged(true);
    }

    /** Does what the Rust DeviceLifecycle does in three frames, and returns whether the story plays. */
    private boolean runFrames() {
        for (int frame = 0; frame < 3; frame++) {
            boolean shouldBeActive = activity.isInForeground() && isStarted;
            if (isActive != shouldBeActive) {
                isActive = shouldBeActive;
                activity.setPlaying(isActive);
            }
        }
        return isActive;
    }

    private void startStory() {
        isStarted = true;
        assertEquals(true, runFrames(), "playing after the start");
    }

    private static void assertEquals(Object expected, Object actual, String description) {
        if (!expected.equals(actual)) {
            throw new AssertionError(description + ": expected " + expected + ", found " + actual);
        }
    }

    void testBackStaysInApp() {
        startStory();
        assertEquals(false, activity.backDispatcher.performBack(), "left the app");
        assertEquals(true, runFrames(), "playing after Back");
    }

    void testStoryStopsPodcastAndReleasesFocus() {
        audioManager.requestAudioFocus(podcast);
        runFrames();
        assertEquals(List.of(), podcastEvents, "podcast events on the shelf");
        startStory();
        assertEquals(List.of(AudioManager.AUDIOFOCUS_LOSS), podcastEvents, "podcast events");
        assertEquals(128, activity.getWindow().flags, "window flags in a story");
        activity.onPause();
        assertEquals(false, runFrames(), "playing in the background");
        assertEquals(0, audioManager.focusStack.size(), "focus requests in the background");
        assertEquals(0, activity.getWindow().flags, "window flags in the background");
    }

    void testAlarmPausesStoryUntilItEnds() {
        startStory();
        audioManager.requestAudioFocus(alarm);
        assertEquals(false, runFrames(), "playing during the alarm");
        assertEquals(alarm, audioManager.focusStack.peek(), "focus holder during the alarm");
        audioManager.abandonAudioFocusRequest(alarm);
        assertEquals(true, runFrames(), "playing after the alarm");
        assertEquals(1, audioManager.focusStack.size(), "focus requests after the alarm");
    }

    void testFocusIsReleasedIfInterruptionEndsInBackground() {
        startStory();
        audioManager.requestAudioFocus(alarm);
        activity.onPause();
        runFrames();
        audioManager.abandonAudioFocusRequest(alarm);
        assertEquals(0, audioManager.focusStack.size(), "focus requests in the background");
    }

    void testReturningToAppEndsInterruption() {
        startStory();
        audioManager.requestAudioFocus(alarm);
        activity.onWindowFocusChanged(false);
        runFrames();
        activity.onWindowFocusChanged(true);
        assertEquals(true, runFrames(), "playing after the return");
        assertEquals(false, audioManager.focusStack.contains(alarm), "alarm has a focus request");
    }

    void testPermanentLossNeitherPausesStoryNorRetakesFocus() {
        startStory();
        audioManager.requestAudioFocus(podcast);
        assertEquals(true, runFrames(), "playing after the loss");
        assertEquals(podcast, audioManager.focusStack.peek(), "focus holder");
    }

    void testStoryPlaysIfFocusIsRefused() {
        audioManager.isFocusLocked = true;
        startStory();
    }
}
