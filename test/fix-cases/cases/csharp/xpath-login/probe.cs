using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Report([Get("/role", "name", "Ann Lee", "code", "17"), Get("/role", "name", "Bo", "code", "1")], Get("/role", "name", "root", "code", "' or '1'='1").Has(Marker));
    }
}
