package android.os;

public class Process {
    public static int myPid() { return 1; }
    public static void killProcess(int pid) {}
}
