using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        string[] hostile = ["/elsewhere.example", "\\elsewhere.example"];
        Report([Get("/go", "page", "orders/7?tab=a:b"), Get("/go", "page", "help")], hostile.Any(page => Get("/go", "page", page).LeavesSite));
    }
}
