"""What words mean at a table, whether they were heard or typed."""
