using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Write("private-store/2024.txt", "fine");
        Report([Get("/reports", "year", "2024"), Get("/reports", "year", "1999")], Get("/reports", "year", "1999").Has("private-store"));
    }
}
