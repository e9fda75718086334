package android.os;

public class Build {
    public static class VERSION {
        public static int SDK_INT;
    }

    /** Throws as Android does when a method is newer than the system. */
    public static void requireApiLevel(int level) {
        if (VERSION.SDK_INT < level) {
            throw new NoSuchMethodError("requires API " + level + "; running on " + VERSION.SDK_INT);
        }
    }
}
