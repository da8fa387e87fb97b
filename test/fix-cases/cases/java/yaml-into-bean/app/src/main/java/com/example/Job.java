package com.example;


public class Job {
    public int copies;
    public Object note;
}
