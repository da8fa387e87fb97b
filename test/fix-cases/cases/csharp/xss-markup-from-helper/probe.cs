using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Report([Get("/card", "name", " Ann Lee ")], Get("/card", "name", "<img src=x>").Has("<img"));
    }
}
